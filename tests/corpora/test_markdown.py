import pytest

import corpora


def test_markdown_of_note_taking_apps(read):
    text = "See [[Plans|the plan]] and `ls`.[^1]\n\n[^1]: A note.\n\n$$\nx^2\n$$\n\n"
    text += "> [!NOTE]\n> Mind it.\n\nGreat film\nToo slow\n\n- A wrapped\n  list item\n"
    assert read(text, "a.md") == [
        *("See the plan and.", "A note.", "Mind it.", "Great film", "Too slow"),
        "A wrapped list item",
    ]


def test_markdown_keeps_the_prose(read):
    text = """\
---
title: Notes
---
# A *small* title

Read [the guide](http://example.org/a) and
![a cat](cat.png) **think** &amp; rest. Then [stop][ref].

```python
print("no")
```

    indented code

- [x] one item
- another

> Quoted \\*words\\*.

<p>Inside <b>tags</b>.</p>

<!-- a comment -->

[ref]: http://example.org/b
"""
    assert read(text, "notes.md") == [
        "A small title",
        "Read the guide and think & rest.",
        "Then stop.",
        "one item",
        "another",
        "Quoted *words*.",
        "Inside tags.",
    ]


@pytest.mark.parametrize(
    ("markdown", "kept", "reason"),
    [
        ("<pre>\nMy poem\n\n<b>goes</b> on\n</pre>", [], "code blocks"),
        ("<script>\nlet a = 1", [], "scripts and styles"),
        ("<style>p { color: red }</style>", [], "scripts and styles"),
        ("<!-- To do -->", [], "HTML tags and comments"),
        ("<?php echo 1 ?>", [], "HTML tags and comments"),
        ('<img alt="A cat">', [], "HTML tags and comments"),
        ("<p>One<br/>two</p>", ["One two"], "HTML tags and comments"),
        ("Dear <name>", ["Dear"], "HTML tags and comments"),
        ("$$x^2$$", [], "formulas"),
        ("![[cat.png]]", [], "images"),
        ("[[Plans|The plan]]", ["The plan"], "link targets"),
        ("[Ann]: Hello", [], "link definitions"),
        ("| A |\n|---|\n| B | C |\n| D |", ["A", "B", "D"], "cells beyond a table's header"),
    ],
)
def test_whatever_markdown_loses_is_reported(save, markdown, kept, reason):
    preview = corpora.load(save(f"Intro.\n\n{markdown}\n", "a.md")).preview()
    assert preview.sentences == ["Intro.", *kept]
    assert [dropped.reason for dropped in preview.dropped] == [reason]
