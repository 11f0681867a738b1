"""Markdown to HTML that needs no other file: mathematics as MathML, and local images embedded."""

from __future__ import annotations

import base64
import html
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_TAG = re.compile(r"<!--.*?-->|<[^<>]*>|[<>]", re.S)
_PLAIN_TAG = re.compile(
    r"</?(b|i|u|br|hr|em|strong|sub|sup|small|center|p|ul|ol|li|table|thead|tbody|tr|td|th|code|kbd) ?/?>"
)


def _mathml(latex: str, display: bool, fill: Callable[[str], str]) -> str:
    latex = re.sub(r"(\\(?:begin|end)\{)(?:aligned|eqnarray\*?|align)\}", r"\1align*}", fill(latex))
    try:
        root = convert_to_element(
            re.sub(r"\\(begin|end)\{equation\*?\}", "", latex), display="block" if display else "inline"
        )
    except Exception:  # the converter has no one class for LaTeX that it cannot read
        return f"<code>{html.escape(latex)}</code>"
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib.pop("href", None)
    return ElementTree.tostring(root, "unicode")


def _image(source: str, alt: str, folder: Path) -> str:
    """An image that is not a local file becomes its description, so that the page fetches nothing."""
    kind = mimetypes.guess_type(source)[0] or ""
    try:
        data = (folder / unquote(source)).read_bytes() if kind.startswith("image/") else b""
    except (OSError, ValueError):
        data = b""
    if not data:
        return f"<em>[{html.escape(alt or source)}]</em>"
    return f'<img alt="{html.escape(alt)}" src="data:{kind};base64,{base64.b64encode(data).decode()}">'


def _tamed(markup: str, folder: Path) -> str:
    """The author's own HTML: plain formatting and images stay, comments go, and other tags show as text."""

    def tame(found: re.Match[str]) -> str:
        tag = found[0]
        if image := re.fullmatch(r"""<img\b.*?\bsrc=["']([^"']*)["'].*""", tag, re.S):
            return _image(image[1], "", folder)
        return "" if tag.startswith("<!--") else tag if _PLAIN_TAG.fullmatch(tag) else html.escape(tag)

    return _TAG.sub(tame, markup)


def prose_html(text: str, folder: Path, values: dict[str, str], allows_html: bool = True) -> str:
    """`values` gives the text for each placeholder of inline code in `text`; it is never read as markup."""

    def fill(part: str, quote: Callable[[str], str] = str) -> str:
        return re.sub("|".join(values), lambda found: quote(values[found[0]]), part) if values else part

    def code_inline(_: Any, tokens: Any, index: int, *rest: Any) -> str:
        content = tokens[index].content
        formula = re.fullmatch(r"(\$\$?)(.+)\1", content, re.S)  # slides put mathematics between backticks
        return _mathml(formula[2], formula[1] == "$$", fill) if formula else f"<code>{html.escape(content)}</code>"

    markdown = MarkdownIt("commonmark", {"html": allows_html}).enable(["table", "strikethrough"])
    markdown.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=lambda latex, options: _mathml(latex, options["display_mode"], fill),
    ).use(amsmath_plugin, renderer=lambda latex: _mathml(latex, True, fill))
    markdown.add_render_rule("code_inline", code_inline)
    markdown.add_render_rule(
        "image", lambda _, tokens, i, *rest: _image(tokens[i].attrs["src"], tokens[i].content, folder)
    )
    for rule in ("html_block", "html_inline"):
        markdown.add_render_rule(rule, lambda _, tokens, i, *rest: _tamed(tokens[i].content, folder))
    text = re.sub(r"(?<!\\)\\\[(.+?)\\\]", r"$$\1$$", re.sub(r"(?<!\\)\\\(\s*(.+?)\s*\\\)", r"$\1$", text), flags=re.S)
    return fill(markdown.render(text), html.escape)
