"""Markdown as HTML and as plain text, and the texts that are refused."""

import re

import pytest
from lxml import etree

from autograde.markup.checks import check_markdown
from autograde.markup.html import to_html, to_inline_html
from autograde.markup.latex import to_latex
from autograde.markup.pictures import picture_names
from autograde.markup.plain import to_plain, words_of
from autograde.markup.text import Markdown, MarkupError

BLOCKS = Markdown(
    "# Head\n\n3. one\n   - in *it*\n4. two\n\n> said\n\n```\na  <b\n```\n\n"
    "| | L |\n|---|--:|\n| U | $x^2$ |\n\n---\n\n![a & b](p.png){width=50%}\\\nend"
)


def as_xml(html):
    return etree.fromstring(f"<div>{html}</div>")


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "It pays $5, or US$10.",
        "Pay $5, get US$ 3",
        "Pay US$5 (in US$), or $6 for R$ 30.",
        "A* and IDA* search",
        "*-minimax and A*",
        "x_1 and y_2",
        "2*3*4 = b*d*e = (a+b)*(c+d)*2",
        "b**d < 2**n = (a+b)**2",
        "α*β + |A|*|B| + [a]*[b] + (a)*-1 + (b)*-2",
        "f(x)_{a} + g(y)_{b}",
        "'*' and '*', or (*) and (*)",
        "V[i](s) on [1, 2]",
        "> 5",
        "3.",
        "- 3",
        "# of leaves_",
        "<script>alert(1)</script> & <b>so</b>",
        "{{ 7*7 }}",
    ],
)
def test_what_only_looks_like_markup_stays_text(text):
    check_markdown(Markdown(text))
    shown = as_xml(to_inline_html(Markdown(text)))
    assert (len(shown), shown.text, to_plain(Markdown(text))) == (0, text, text)


@pytest.mark.parametrize("text", ["$2 C$ or so", "$2 + A$ 3 times", r"$2 \cdot US$", "$5$ US$ 3"])
def test_a_formula_that_ends_like_a_currency_is_still_a_formula(text):
    assert to_inline_html(Markdown(text)).count("<math") == 1


def test_a_text_that_is_not_markdown_is_only_escaped():
    text = "**a** $x$ <b>\n- ![c](d.png)"
    assert as_xml(to_html(text)).findtext("p") == text == to_plain(text)
    assert to_plain(Markdown.of_plain("**a** $x$ [b](c) `d` &amp;")) == "**a** $x$ [b](c) `d` &amp;"
    assert picture_names(text) == []


def test_emphasis_code_and_links():
    text = Markdown("**A* search** is *not* `a*b*c`, see [it](https://example.org/a_b)")
    assert to_inline_html(text) == (
        "<strong>A* search</strong> is <em>not</em> <code>a*b*c</code>, "
        "see it (https://example.org/a_b)"
    )


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**n**th", "<strong>n</strong>th"),
        ("*alpha*-beta (_so_)", "<em>alpha</em>-beta (<em>so</em>)"),
        ("***a** b* l'*arbre*", "<strong><em>a</em></strong><em> b</em> l&#39;<em>arbre</em>"),
        ("这是*重点*。", "这是<em>重点</em>。"),
    ],
)
def test_emphasis_may_touch_its_neighbours(text, html):
    assert to_inline_html(Markdown(text)) == html


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("    1. a\n    2. b\n       - c\n", ["1. a", "2. b", "   • c"]),
        ("So:\n    - a\n    - b", ["So:", "• a", "• b"]),
        ("- a\n  - b", ["• a", "  • b"]),
    ],
)
def test_a_text_may_be_indented_in_its_blueprint(text, lines):
    assert to_plain(Markdown(text), keep_lines=True).split("\n") == lines


def test_blocks_are_well_formed_with_no_style_or_link():
    page = as_xml(to_html(BLOCKS, lambda name: f"/pictures?name={name}&v=1"))
    assert [block.tag for block in page] == ["p", "ol", "blockquote", "pre", "table", "hr", "p"]
    assert page.xpath("ol/@start | ol/li/ul/li/em/text() | pre/code/text()") == ["3", "it", "a  <b"]
    assert page.xpath("//img/@*[name() != 'class']") == ["/pictures?name=p.png&v=1", "a & b", "50%"]
    assert not page.xpath("//@style | //@href")
    assert not as_xml(to_html(BLOCKS, strict=True)).xpath("//@start")


def test_a_long_table_is_in_pieces_that_fit_a_page_of_latex():
    cells = [f"row{number}" for number in range(59)]
    latex = to_latex(Markdown("|head|\n|---|\n" + "".join(f"|{cell}|\n" for cell in cells)))
    pieces = [re.findall(r"head|row\d+", piece) for piece in latex.split("begin{tabular}")[1:]]
    assert all(piece[0] == "head" and len(piece) < 20 for piece in pieces)
    assert [cell for piece in pieces for cell in piece[1:]] == cells


def test_blocks_within_a_label_are_spans():
    tags = {etree.QName(each).localname for each in as_xml(to_inline_html(BLOCKS, str)).iter()}
    assert not tags & {"p", "ol", "ul", "li", "table", "pre", "blockquote", "hr"}


def test_plain_text_keeps_the_order_and_the_numbers():
    assert to_plain(BLOCKS, keep_lines=True).split("\n") == [
        *("Head", "3. one", "   • in it", "4. two", "said", "a  <b", " | L", "U | x²"),
        *("[a & b]", "end"),
    ]
    assert "x" not in words_of(BLOCKS) and picture_names(BLOCKS) == ["p.png"]


def test_a_displayed_formula_may_have_lines_that_look_like_a_list():
    text = Markdown("So\n$$\na\n+ b\n- c\n$$\nand $$ d $$ too.")
    assert to_plain(text, keep_lines=True).split("\n") == ["So", "a + b − c", "and", "d", "too."]


def test_characters_that_xml_forbids_are_left_out():
    assert as_xml(to_html(Markdown("a\x01b &#xFFFF; `\x02` ![\x03](p.png)"), str)) is not None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"$\alhpa$", r"Did you mean \alpha?"),
        ("![a](https://example.org/a.png)", "nothing is fetched"),
        ("![a](data:image/png;base64,AAAA)", "nothing is fetched"),
        ("![a](/srv/a.png)", "within the blueprint's folder"),
        ("![a](C:/a.png)", "within the blueprint's folder"),
        ("![a](../a.png)", "within the blueprint's folder"),
        ("![a](a.svg)", "Export it as a PNG"),
        ("![a](a.txt)", "ends in one of .png"),
        ("![a](my tree.png)", "between < and >"),
        ("![a](a.png){width=50px}", "{width=50%}"),
        ("![a](a.png){width=150%}", "at most 100%"),
        (r"$ \alpha $", "no space just inside"),
        (r"$\alpha", "a $ at each end"),
        ("$\frac12$", "single quotes"),
        ("$2 \times 3$", "single quotes"),
        ("$a \ne b$", "single quotes"),
        ("- a\n  - b\n    - c\n      - d", "nested over 3"),
        ("a\n\n" + ">" * 500 + " b", "nested over 3"),
        ("|a" * 13 + "|\n" + "|-" * 13 + "|", "over 12 columns"),
        ("|a|b|\n|-|-|\n|$|x|$|2|", r"\|"),
        ("|$|x|$|b|\n|---|---|\n|1|2|", "as many cells as the line of dashes"),
        (r"Is \(x^2\) large?", "Put a $ at each end"),
        ("a" * 20_001, "over 20,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_an_unfit_text_is_refused_with_its_remedy(text, message):
    with pytest.raises(MarkupError) as refusal:
        check_markdown(Markdown(text))
    assert message in str(refusal.value)
