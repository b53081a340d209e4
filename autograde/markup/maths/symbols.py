"""All that a formula may hold. LaTeX knows each command, given amsmath and amssymb."""

from string import ascii_letters
from typing import NamedTuple

from autograde.markup.maths.terms import Role, Symbol

# Each is a command's name, and then its character.
_LETTERS = """
    alpha α  beta β  gamma γ  delta δ  epsilon ϵ  varepsilon ε  zeta ζ  eta η  theta θ  vartheta ϑ
    iota ι  kappa κ  lambda λ  mu μ  nu ν  xi ξ  pi π  varpi ϖ  rho ρ  varrho ϱ  sigma σ  varsigma ς
    tau τ  upsilon υ  phi ϕ  varphi φ  chi χ  psi ψ  omega ω  ell ℓ  hbar ℏ  partial ∂
"""
_UPRIGHT = """
    Gamma Γ  Delta Δ  Theta Θ  Lambda Λ  Xi Ξ  Pi Π  Sigma Σ  Upsilon Υ  Phi Φ  Psi Ψ  Omega Ω
    infty ∞  emptyset ∅  varnothing ∅  nabla ∇  aleph ℵ  top ⊤  bot ⊥  forall ∀  exists ∃
    nexists ∄  neg ¬  lnot ¬  prime ′  angle ∠  triangle △  triangledown ▽  square □  Box □
    blacksquare ■  Diamond ◇  checkmark ✓  ldots …  dots …  cdots ⋯  vdots ⋮  ddots ⋱
    clubsuit ♣  diamondsuit ♢  heartsuit ♡  spadesuit ♠  backslash \\  % %  $ $  # #  & &  _ _
"""
_OPERATORS = """
    pm ±  mp ∓  times ×  div ÷  cdot ⋅  ast ∗  star ⋆  circ ∘  bullet ∙  oplus ⊕  ominus ⊖
    otimes ⊗  odot ⊙  cup ∪  cap ∩  setminus ∖  wedge ∧  land ∧  vee ∨  lor ∨  dagger †
    bigtriangleup △  bigtriangledown ▽  bigcirc ◯  diamond ⋄  le ≤  leq ≤  ge ≥  geq ≥
    leqslant ⩽  geqslant ⩾  ne ≠  neq ≠  nleq ≰  ngeq ≱  nless ≮  ngtr ≯  ll ≪  gg ≫  approx ≈
    sim ∼  simeq ≃  cong ≅  equiv ≡  propto ∝  triangleq ≜  doteq ≐  prec ≺  succ ≻  preceq ⪯
    succeq ⪰  succsim ≿  precsim ≾  in ∈  notin ∉  ni ∋  subset ⊂  supset ⊃  subseteq ⊆
    supseteq ⊇  subsetneq ⊊  nsubseteq ⊈  mid ∣  nmid ∤  parallel ∥  perp ⟂  vdash ⊢  nvdash ⊬
    models ⊨  vDash ⊨  nvDash ⊭  therefore ∴  because ∵  colon :  to →  rightarrow →  leftarrow ←
    gets ←  leftrightarrow ↔  Rightarrow ⇒  Leftarrow ⇐  Leftrightarrow ⇔  implies ⟹  impliedby ⟸
    iff ⟺  mapsto ↦  uparrow ↑  downarrow ↓  longrightarrow ⟶  longleftarrow ⟵  Longrightarrow ⟹
    Longleftrightarrow ⟺  nearrow ↗  searrow ↘  swarrow ↙  nwarrow ↖  leadsto ⇝
"""
_BRACKETS = """
    { {  } }  lbrace {  rbrace }  lbrack [  rbrack ]  langle ⟨  rangle ⟩  lfloor ⌊  rfloor ⌋
    lceil ⌈  rceil ⌉  vert |  lvert |  rvert |  | ‖  Vert ‖  lVert ‖  rVert ‖
"""
_LARGE = """
    sum ∑  prod ∏  bigcup ⋃  bigcap ⋂  bigvee ⋁  bigwedge ⋀  bigoplus ⨁  int ∫  iint ∬  oint ∮
"""
_FUNCTIONS = "arccos arcsin arctan arg cos cosh cot deg dim exp ker lg ln log sin sinh tan tanh"
_LIMITS = "det gcd inf lim liminf limsup max min Pr sup"
# The width of each space, in ems.
SPACES = {
    r"\,": 0.17,
    r"\:": 0.22,
    r"\;": 0.28,
    r"\ ": 0.33,
    "~": 0.33,
    r"\quad": 1,
    r"\qquad": 2,
}


def _commands(table: str, role: Role) -> dict[str, Symbol]:
    words = table.split()
    pairs = zip(words[::2], words[1::2], strict=True)
    return {f"\\{name}": Symbol(f"\\{name}", shown, role) for name, shown in pairs}


def _names(names: str, role: Role) -> dict[str, Symbol]:
    return {f"\\{name}": Symbol(f"\\{name}", name, role) for name in names.split()}


def _characters(characters: str, role: Role) -> dict[str, Symbol]:
    return {character: Symbol(character, character, role) for character in characters}


_COMMANDS = (
    _commands(_LETTERS, "letter")
    | _commands(_UPRIGHT, "upright")
    | _commands(_OPERATORS, "operator")
    | _commands(_BRACKETS, "bracket")
    | _commands(_LARGE, "large")
)
_MINUS = Symbol("-", "−", "operator")

# The symbol that each command or character stands for. A character such as α may be typed as it is.
SYMBOLS: dict[str, Symbol] = (
    {symbol.shown: symbol for symbol in reversed(_COMMANDS.values()) if not symbol.shown.isascii()}
    | _COMMANDS
    | _names(_FUNCTIONS, "function")
    | _names(_LIMITS, "limit")
    | _characters(ascii_letters, "letter")
    | _characters("+=<>,;:", "operator")
    | _characters("./!?@", "upright")
    | _characters("()[]|", "bracket")
    | {command: Symbol(command, " ", "space") for command in SPACES}
    | {
        "-": _MINUS,
        "−": _MINUS,
        "*": Symbol("*", "∗", "operator"),
        "·": _COMMANDS[r"\cdot"],
        "%": _COMMANDS[r"\%"],
        r"\lt": Symbol("<", "<", "operator"),
        r"\gt": Symbol(">", ">", "operator"),
        r"\bmod": Symbol(r"\bmod", "mod", "operator"),
        r"\mod": Symbol(r"\bmod", "mod", "operator"),
        r"\argmax": Symbol(r"\operatorname*{arg\,max}", "arg max", "limit"),
        r"\argmin": Symbol(r"\operatorname*{arg\,min}", "arg min", "limit"),
    }
)
NO_BRACKET = Symbol(".", "", "bracket")

# Commands that only adjust a size or a space. They are accepted, and left out.
IGNORED = frozenset(
    [r"\displaystyle", r"\textstyle", r"\limits", r"\nolimits", r"\middle", r"\nonumber", r"\!"]
    + [f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")]
)

FRACTIONS = ("frac", "dfrac", "tfrac")
# The character that each accent puts over its argument.
ACCENTS = {
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "widetilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0305",
    "dot": "\u0307",
    "ddot": "\u0308",
    "vec": "\u20d7",
}
# What Unicode calls the letters of each alphabet. The upright ones are the ordinary letters.
ALPHABETS = {
    "mathrm": "",
    "mathit": "ITALIC",
    "mathbf": "BOLD",
    "boldsymbol": "BOLD ITALIC",
    "mathbb": "DOUBLE-STRUCK",
    "mathcal": "SCRIPT",
    "mathfrak": "FRAKTUR",
    "mathsf": "SANS-SERIF",
    "mathtt": "MONOSPACE",
}
PHRASES = {
    "text": "",
    "textrm": "",
    "textit": "ITALIC",
    "textbf": "BOLD",
    "textsf": "SANS-SERIF",
    "texttt": "MONOSPACE",
}
# How many arguments each command takes.
ARGUMENTS = dict.fromkeys([*FRACTIONS, "binom", "overset", "underset"], 2) | dict.fromkeys(
    [*ACCENTS, *ALPHABETS, "sqrt", "underline", "boxed"], 1
)


class Environment(NamedTuple):
    """The brackets round a grid, and the alignments that its columns take in turn."""

    left: str
    right: str
    columns: str


ENVIRONMENTS = {
    "matrix": Environment("", "", "c"),
    "pmatrix": Environment("(", ")", "c"),
    "bmatrix": Environment("[", "]", "c"),
    "Bmatrix": Environment("{", "}", "c"),
    "vmatrix": Environment("|", "|", "c"),
    "cases": Environment("{", "", "l"),
    "aligned": Environment("", "", "rl"),
    "array": Environment("", "", "c"),
}
