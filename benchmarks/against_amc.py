"""300 papers of two 27-leaf trees, with their key: autograde beside Auto-Multiple-Choice.

Needs Debian's auto-multiple-choice. AMC cannot make or solve trees, so it is handed the trees
and keys that autograde made, and only its typesetting is timed.
"""

import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from measure import AUTOGRADE, Cost, build, measure
from pypdf import PdfReader

PAPERS = 300
RUNS = 5

DOCUMENT = r"""\documentclass[a4paper]{article}
\usepackage[box,completemulti,noshuffle]{automultiplechoice}
\usepackage{tikz}
\usetikzlibrary{shapes.geometric}
\tikzset{tri/.style={draw,regular polygon,regular polygon sides=3,inner sep=2pt}}
\makeatletter
\newcommand{\own}[1]{\csname own-\the\AMCid@etud-#1\endcsname}
\makeatother
\newcommand{\tree}[1]{\begin{center}\begin{tikzpicture}[x=5.6mm,y=9mm,font=\scriptsize]
  \node[tri] (r) at (13,3) {};
  \foreach \i in {0,1,2} {\node[tri,shape border rotate=180] (a\i) at (9*\i+4,2) {};
    \draw (r.south) -- (a\i.north);}
  \foreach \i [evaluate={\p=int(\i/3)}] in {0,...,8} {\node[tri] (b\i) at (3*\i+1,1) {};
    \draw (a\p.south) -- (b\i.north);}
  \foreach \v [count=\n,evaluate={\p=int((\n-1)/3)}] in {#1} {
    \node[draw,inner sep=2pt,label=below:L\n] (l) at (\n-1,0) {\v}; \draw (b\p.south) -- (l.north);}
\end{tikzpicture}\end{center}}
\newcommand{\rootvalue}[2]{\begin{questionmultx}{#1}What is the value of the root?
  \AMCnumericChoices{#2}{digits=2,sign=false}\end{questionmultx}\par}
\newcommand{\pick}[3]{\begin{#1}{#2}#3\end{#1}\par}
PAPERS
\begin{document}
\onecopy{COUNT}{\noindent{\Large Benchmark: adversarial search}\hfill\namefield{Name: \dotfill}

\own{paper}\AMCcleardoublepage}
\end{document}
"""


def choices(names: list[str], right: list[str]) -> str:
    marks = "".join(rf"\{'correct' if n in right else 'wrong'}choice{{{n}}}" for n in names)
    return rf"\begin{{choiceshoriz}}[o]{marks}\end{{choiceshoriz}}"


def amc_paper(number: int, first: dict[str, Any], second: dict[str, Any]) -> str:
    answers = first["answers"] | second["answers"]
    trees = [
        str(question["tree"]).replace("[", "").replace("]", "") for question in (first, second)
    ]
    moves = choices(["1", "2", "3"], [answers["q1.move"]])
    pruned = choices([f"L{leaf}" for leaf in range(1, 28)], answers["q2.pruned"].split())
    return (
        rf"\expandafter\def\csname own-{number}-paper\endcsname{{"
        rf"\tree{{{trees[0]}}}\rootvalue{{v1}}{{{answers['q1.value']}}}"
        rf"\pick{{question}}{{move}}{{Which move is best?{moves}}}"
        rf"\tree{{{trees[1]}}}\rootvalue{{v2}}{{{answers['q2.value']}}}"
        rf"\pick{{questionmult}}{{pruned}}{{Which leaves are pruned?{pruned}}}}}"
    )


def prepare(folder: Path, papers: int) -> Cost:
    """Have AMC typeset our trees and keys."""
    build(papers, "exam", folder)
    measure([*AUTOGRADE, "export", "exam", "--format", "json", "--out", "trees.json"], folder)
    lines = [json.loads(line) for line in (folder / "trees.json").read_text().splitlines()]
    macros = [amc_paper(n + 1, *lines[2 * n : 2 * n + 2]) for n in range(papers)]
    source = DOCUMENT.replace("PAPERS", "\n".join(macros)).replace("COUNT", str(papers))
    (folder / "amc.tex").write_text(source)
    (folder / "data").mkdir()
    command = "auto-multiple-choice prepare --mode sk --with pdflatex --filter latex --prefix ./"
    command += " --data data --out-sujet worksheets.pdf --out-corrige-indiv key.pdf"
    return measure([*command.split(), "--out-calage", "positions.xy", "amc.tex"], folder)


def main(papers: int) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours = [build(papers, f"exam-{run}", folder) for run in range(RUNS)]
        theirs = prepare(folder, papers)

        for name, where in (("autograde", folder / "exam-0"), ("AMC", folder)):
            pages = [len(PdfReader(where / file).pages) for file in ("worksheets.pdf", "key.pdf")]
            print(f"{name}: {pages[0]} pages of worksheets and {pages[1]} of key")
        cpu = median(cost.cpu for cost in ours)
        print(f"autograde {sorted(ours)[RUNS // 2]}  (median of {RUNS})")
        print(f"AMC       {theirs}")
        print(f"autograde uses 1/{theirs.cpu / cpu:.0f} of the CPU time")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else PAPERS)
