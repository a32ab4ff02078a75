"""Lines that scan and rhyme, and poems made of them."""

FORMS = ("line", "couplet", "quatrain", "sonnet", "haiku", "sijo")
