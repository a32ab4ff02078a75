"""The part that each English word plays: listed for the closed classes, and learned for verbs."""

from enum import IntEnum
from functools import cache

import numpy as np

from lm.arrays import Ints, Mask
from lm.grammar.words import RUNS_ON, Marks, Words, tokens_where
from lm.text.codec import Codec
from lm.text.vocabulary import UNKNOWN


class Role(IntEnum):
    OTHER = 0  # nouns, adjectives and names
    COORDINATOR = 1
    SUBORDINATOR = 2
    THAT = 3
    WH = 4
    SUBJECT = 5
    SUBJECT_OR_OBJECT = 6
    SUBJECT_AND_VERB = 7
    OBJECT = 8
    DETERMINER = 9
    PREPOSITION = 10
    ADVERB = 11
    INTERJECTION = 12
    MODAL = 13
    AUXILIARY = 14
    PAST_AUXILIARY = 15
    DEMONSTRATIVE = 16
    BASE_VERB = 17
    PRESENT_VERB = 18
    PAST_VERB = 19


_LISTED = {
    Role.COORDINATOR: "and but or for yet so nor",
    Role.SUBORDINATOR: "if when because though although unless till until since while whilst "
    "before after ere lest whenever cause cuz",
    Role.THAT: "that as than which whom whose whether whereof wherein whatever whate'er "
    "either neither",
    Role.WH: "what who why how where wherefore whence whither what's who's where's how's whats",
    Role.SUBJECT: "i thou he she we they",
    Role.SUBJECT_OR_OBJECT: "you it ye there here u",
    Role.SUBJECT_AND_VERB: "i'm i'll i've i'd you're you'll you've you'd he's he'll he'd she's "
    "she'll she'd it's it'll we're we'll we've we'd they're they'll they've they'd there's "
    "here's that's 'tis tis 'twas 'twere 'twill 'twould thou'rt im ive youre thats theres",
    Role.OBJECT: "me thee him us them myself thyself himself herself itself yourself ourselves "
    "themselves",
    Role.DETERMINER: "the a an my thy your his her its our their every no some such any each "
    "thine mine another th'",
    Role.DEMONSTRATIVE: "this these those all",
    Role.PREPOSITION: "of to in on at by with from upon into unto about against without within "
    "through over under between among toward towards like o' i' 'gainst",
    Role.ADVERB: "not never ne'er ever now then therefore still just only also always often too "
    "very even perhaps maybe really thus indeed sometimes rather soon almost already quite "
    "once well more much out up down off away hence",
    Role.INTERJECTION: "o oh ah ay aye nay yes yea yeah yep nope alas marry ha lo ok okay hey hi "
    "hello lol haha um uh sir madam please",
    Role.MODAL: "will shall would should can could may might must wilt shalt wouldst shouldst "
    "canst couldst mayst cannot can't won't wouldn't shouldn't couldn't shan't mustn't cant wont "
    "don't didn't doesn't dont didnt doesnt",
    Role.AUXILIARY: "am is are art has hath have hast do does doth dost isn't aren't hasn't "
    "haven't ain't is't",
    Role.PAST_AUXILIARY: "was were wast wert had hadst did didst wasn't weren't hadn't",
}
LISTED_WORDS = frozenset(" ".join(_LISTED.values()).split())
# Words that a line should not switch between without cause.
PERSONS = (
    "thou thee thy thine thyself",
    "you your yours ye yourself you're you'll you've you'd",
    "he him his himself he's he'll he'd",
    "she her hers herself she's she'll she'd",
    "they them their theirs themselves they're they'll they've they'd",
    "we us our ours ourselves we're we'll we've we'd",
    "i me my myself i'm i'll i've i'd",
    "it its itself",
)


def ids_of(codec: Codec, listed: str) -> Ints:
    words = listed.split()
    if codec.tokenizer.verbatim:
        words += [word.capitalize() for word in words]
    ids = codec.vocabulary.ids_of(words)
    return ids[ids != UNKNOWN]  # type: ignore[no-any-return]


def listed_roles(codec: Codec) -> Ints:
    roles = np.zeros(len(codec.vocabulary), np.uint8)
    for role, listed in reversed(_LISTED.items()):
        roles[ids_of(codec, listed)] = role
    return roles


def among(roles: Ints, *wanted: Role) -> Mask:
    return _table(wanted).take(roles)


@cache
def _table(wanted: tuple[Role, ...]) -> Mask:
    return np.array([role in wanted for role in Role])


def learn_roles(marks: Marks, words: Words) -> Ints:
    """A verb is a word that follows `she` or `will` more than it follows `the`."""
    codec = marks.codec
    roles = listed_roles(codec)
    is_open = marks.begins_word & (roles == Role.OTHER)
    leaders = roles.take(words.stems[:-1]) * (words.pauses[:-1] == RUNS_ON)

    def uses_after(*leading: Role) -> Ints:
        return np.bincount(words.stems[1:][among(leaders, *leading)], minlength=len(roles))

    as_noun = uses_after(Role.DETERMINER, Role.PREPOSITION) - _uses_after_to(codec, words)
    as_base, as_finite = uses_after(Role.MODAL), uses_after(Role.SUBJECT)
    is_verb = is_open & (3 * (as_base + as_finite) > as_noun)
    inflected = tokens_where(codec, lambda word: word.endswith(("s", "st", "th")), is_verb)
    roles[is_verb] = np.where(inflected, Role.PRESENT_VERB, Role.PAST_VERB)[is_verb]
    roles[is_verb & (8 * as_base > as_finite)] = Role.BASE_VERB
    is_regular = tokens_where(codec, lambda word: word.endswith(("ed", "'d")), is_open)
    roles[is_regular & (as_base == 0)] = Role.PAST_VERB
    is_adverb = tokens_where(codec, lambda word: word.endswith("ly"), is_open)
    roles[is_adverb & (as_noun <= as_finite)] = Role.ADVERB
    return roles


def _uses_after_to(codec: Codec, words: Words) -> Ints:
    after = np.isin(words.stems[:-1], ids_of(codec, "to")) & (words.pauses[:-1] == RUNS_ON)
    return np.bincount(words.stems[1:][after], minlength=len(codec.vocabulary))
