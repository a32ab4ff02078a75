"""Ordinary documents, model-written, that have something of a play's, a chat's or a song's look."""

import textwrap

STORY = [
    "The ferry was late again, and Mina had read the timetable so often that she knew it by heart."
    " A guard came out of his hut to look at the water. He did not seem to expect much of it.",
    "When the lamps were lit along the pier, the gulls went off one by one to wherever gulls go."
    " Mina counted her coins, and found that they came to a cup of tea or half a sandwich.",
]
POEM = """\
The tide has left its ribbons on the sand,
And all the boats lie tilted where they fell;
A heron, grey as weather, takes his stand
Beside the weed that hides the harbour bell.

We walked here once. You carried both our shoes,
And talked of Galway, where the light is long,
And which of all the islands you would choose;
I said the nearest one. And I was wrong.
"""
SONG = """\
I left my coat on the morning train
I never saw that coat again

Oh the wind comes through
Is it cold for you?
Oh the wind comes through
"""


def wrapped(paragraphs, width=66):
    return "".join(textwrap.fill(paragraph, width) + "\n\n" for paragraph in paragraphs)


def entries(shape, *pairs, times=3):
    return "".join(shape.format(*pair) for pair in pairs) * times


DAYS = [("Friday", "Dug the far bed and found a spoon."), ("Sunday", "Why is it always frost?")]
MINUTES = [
    ("ACTION", "order more chairs (ask the caretaker)."),
    ("AGREED", "the fair is on the first dry Saturday."),
    ("ACTION", "write to the council [second letter]."),
    ("NOTED", "the urn leaks."),
]
RECIPE = (
    "Flat bread\n\nIngredients:\n2 cups flour\n1 tsp. salt (fine)\n\n"
    "Method:\nMix it all.\nRest the dough (an hour).\n[Serves four]\n\n"
)
MANUAL = (
    "NOTE: keep the lid shut.\n\nEnter your code.\n\nEnter Setup from the menu.\n\n"
    "WARNING: the plate is hot (see page 2).\n\nExit the menu.\n\n(This part is optional)\n\n"
)
ITEMS = [
    f"{'Too salty' if n % 3 else 'Lovely. Will return'}{', really' * (n % 5)}" for n in range(60)
]

DOCUMENTS = {
    "diary": entries("{}\n{}\n\n", *DAYS),
    "diary in capitals": entries("{}\n\n{}\n\n", *((day.upper(), text) for day, text in DAYS)),
    "diary with colons": entries("{}:\n{}\n\n", *DAYS),
    "diary with times": entries("2024-05-0{} 09:00 {}\n", (1, "Walked"), (2, "Todo: rest")),
    "minutes": "Hall committee\n\nSix of us met in the kitchen, as the hall was let.\n\n"
    + entries("{}: {}\n\n", *MINUTES)
    + "[We rose at ten.]\n",
    "dense minutes": "Hall committee\n" + entries("{}: {}\n", *MINUTES),
    "recipes": RECIPE * 4,
    "manual": MANUAL * 4,
    "questions": entries("Q: {}\n\nA: {}\n\n", ("Is it loud?", "No (mostly)."), ("Why?", "Fans.")),
    "glossary": entries("{}: {}\n", ("Aft", "the back"), ("Bow", "the front (of a ship)"), times=1),
    "glossary in capitals": entries("{}. {}\n\n", ("AFT", "The back."), ("BOW", "The front.")),
    "log": entries(
        "2024-05-01 09:0{}\n",
        *(("0:00 booted",), ("1:10 INFO: cache warm",), ("2:20 ERROR: no route [eth0]",)),
    ),
    "log in brackets": entries("[09:0{}] {}: {}\n", (1, "WARN", "slow"), (2, "INFO", "done")),
    "settings": "[intro]\nshow = no\n\n[bridge]\nport = 80\n",
    "changes": entries("Version {}\n\nAdded:\n- a key\n\nFixed:\n- a leak (old)\n\n", (1,), (2,)),
    "outline of a story": entries("Act {}\n\n{}\n\n", ("I", STORY[0]), ("II", STORY[1]), times=1),
    "letter": f"Dear Ola,\n\n{wrapped(STORY)}Yours,\nPer\n\nP.S. Bring the map.\n",
    "poem": POEM,
    "poem with refrains": entries("{}\n{}\n\n", ("Again", "the bell is rung"), ("Hush", "it is")),
    "song": SONG * 2,
    "novel that quotes an end line": wrapped(STORY)
    + "*** END OF THE PROJECT GUTENBERG EBOOK FERRIES ***\n\n"
    + wrapped(STORY * 8),
    "novel that quotes a start line": wrapped(STORY * 4)
    + "*** START OF THE PROJECT GUTENBERG EBOOK FERRIES ***\n\n"
    + wrapped(STORY),
    "prose, items and verse": wrapped(STORY * 9) + "\n".join(ITEMS) + "\n\n" + (POEM + "\n") * 4,
}
