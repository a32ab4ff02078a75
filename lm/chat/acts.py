"""Dialogue acts: kinds of message, each with the kinds of answer that suit it.

They only choose among the corpus's own sentences. They bridge what counting cannot, since
Shakespeare never says `hello` and a review answers nobody.
"""

import re
from functools import cache
from typing import NamedTuple


class Act(NamedTuple):
    name: str
    message: str  # found anywhere in the message, which is in lower case
    answer: str  # matched at the start of a sentence
    is_ritual: bool = False  # the answer is enough, and the message has no subject
    asks: bool = False  # so `I do not know` will do
    weight: float = 6.0


_AUXILIARY = (
    r"(?:am|is|are|art|was|were|wast|do|does|dost|doth|did|didst|have|has|hast|hath|had|will|wilt"
    r"|would|wouldst|shall|should|can|canst|could|may|must)"
)
_SUBJECT = r"(?:i|we|you|u|thou|he|she|it|they|there|this|that)"
_YES_OR_NO = (
    r"(?:ay|aye|yes|yea|yeah|yep|yup|no|nay|nope|nah|sure|of course|certainly|definitely|never"
    r"|not (?:i|yet|really|at all|a whit)|most certain|no doubt|i think (?:so|not)|i hope (?:so|not))"
)
_I_AM = r"(?:i am|i'm|im)"
_IT_IS = r"(?:'tis|it is|it's|its|that's|thats|that is)"
_DO_NOT_KNOW = (
    r"(?:i know not(?: \w+(?=\W*$))?|i (?:do not|don't|dont) know|i (?:cannot|can't) (?:tell|say)"
    r"|(?:i have )?no idea|idk|dunno|(?:i'm |im |i am )?not sure|who knows|god knows|hard to say)"
)
_START = r"(?:^|[,.!?] |^(?:so|and|but|well|ok|hey) )"
_ADVERBS = r"(?:(?:very|so|quite|pretty|most|right|really|heartily|truly|doing|all) )*"
_PLACE = r"(?:at|in|near|by|from|to) (?:the |my |our )?\w+(?: \w+)?"

# The subject and the verb that a yes-or-no question asks about, and an answer's echo of them.
INVERSION = rf"{_START}(?P<verb>{_AUXILIARY})(?:n'?t)? (?P<subject>{_SUBJECT}|\w+)\b"
ECHO = rf"(?:that |so )?({_SUBJECT}) ({_AUXILIARY})(?: ?not|n'?t)?(?: so)?"
VOCATIVE = (
    r"(?:(?:my|good|dear|sweet|gentle|noble|fair) )*(?:lord|sir|madam|friend|lady|master|dude)"
)
# What may stand around any answer and change nothing.
PADDING = (
    rf"(?:{VOCATIVE}|marry|indeed|truly|(?:i'|in|good) (?:faith|sooth|truth)|faith|forsooth|o|oh|ah"
    r"|aw+|why|well|then|i thank (?:you|thee)|thanks|thank you|by my troth|i warrant you|lol|(?:ha)+"
    r"|tbh|honestly|though|too|[ㅋㅎㅠㅜ]+|정말|진짜|너무|참|아|와|모두|다들|여러분|저도|나도)"
)

QUESTION = Act(
    "question",
    rf"{_START}(?:what|which|who|how)(?:'s|s)?\b(?! an? |.*!$)|뭐|무슨|어떤|어떻|어때|어땠|누[구가]",
    _DO_NOT_KNOW,
    weight=3.5,
)
# The first that matches decides.
ACTS = (
    Act(
        "wellbeing",
        r"\bhow (?:are|r|art|do|dost|have) (?:you|u|thou|things)(?: do(?:ing)?| been| feeling| today"
        r"| tonight| holding up)*\W*$|how(?:'s|s| is| was| goes) (?:it|life|everything|your \w+)"
        r"|\b(?:are you|you) (?:ok|okay|alright|well)\W*$|잘 ?(?:지내|지냈|있었)|기분.*어때|하루.*어땠",
        rf"(?:{_I_AM} )?{_ADVERBS}(?:well|fine|good|great|not bad|alright)(?=[,.!]|$)"
        r"|좋아요|좋습니다|괜찮아요|괜찮았어요|행복합니다|그럭저럭",
        is_ritual=True,
    ),
    Act(
        "thanks",
        r"\b(?:thanks?|thx|ty|cheers|appreciate)\b|고마[워웠]|고맙|감사",
        rf"(?:you are|you're|youre|thou art) {_ADVERBS}welcome|no (?:problem|worries)|np|any ?time"
        r"|my pleasure|with all my heart|of course|(?:저도 |제가 )?(?:감사합니다|고맙습니다|고마워요)",
        is_ritual=True,
    ),
    Act(
        "farewell",
        r"\b(?:good ?bye|bye|farewell|adieu|good ?night|see (?:you|ya)|talk (?:to you )?(?:later|soon)"
        r"|take care|(?:got ?ta|have to|must|got to) (?:go|run)\W*$|off to bed)\b|잘 ?[자가](?:요|\b)|안녕히"
        r"|바이|다음에|또 봐|내일 봐|[갈잘]게",
        r"(?:good ?bye|bye|farewell|adieu|(?:good ?)?night|fare (?:you|thee) well|see (?:you|ya)"
        r"(?: \w+)?|god be (?:with|wi') you|take care|sleep well)(?: to (?:you|thee))?"
        r"|안녕(?!하)\w*|잘 ?가\w*|행복하세요|수고하세요|건강하세요",
        is_ritual=True,
    ),
    Act(
        "apology",
        r"^(?:i'm |im |i am |so )*sorry\b|\b(?:apologi[sz]e|forgive me|pardon me|my bad)\b|미안|죄송",
        rf"(?:{_IT_IS} )?(?:no matter|ok|okay|fine|alright)|i (?:do )?(?:forgive|pardon) (?:you|thee)"
        r"|no (?:harm|worries|problem)(?: done)?|(?:don't|dont) worry|all good|괜찮아요|괜찮습니다|괜찮아",
        is_ritual=True,
    ),
    Act(
        "name",
        r"\b(?:your|thy) name\b|\bwho (?:are|art|r) (?:you|thou|u)\W*$|(?:너|네|니|당신).*(?:이름|누구)|^이름이",
        r"my name is (?:\w+ ?){1,2}|(?:they|men) call me \w+|i am call(?:'d|ed) \w+|a friend"
        r"|비밀\w*(?:다|요)",
        is_ritual=True,
        asks=True,
    ),
    Act(
        "reason",
        rf"{_START}(?:why|wherefore|how come)\b(?!,| (?:don't|not))|왜|어째서",
        r"(?:because|'?cause|cuz) (?:i|we|you|thou|it|'tis|its|it's|im|i'm|they)\b",
        asks=True,
    ),
    Act(
        "request",
        rf"{_START}(?:let's|tell me|help me|recommend|lets|let us|shall we|please|pls|(?:can|could|will|would) (?:you|u) (?!ever|"
        r"rather|believe)|(?:do you )?(?:wanna|want to)|why don't|how about)\b|(?:줘|줄래|[볼갈할]래)요?\W*$|주세요|[보하가]자\W*$",
        r"with all my heart|(?:ay, |yes,? )?i will(?: do it)?|agreed|content|sure|(?:most )?willingly"
        r"|gladly|ok|okay|sounds (?:good|great)|(?:i'm|im) (?:in|down)|let's do it|of course|좋아요|좋습니다|그럼요",
    ),
    Act(
        "place",
        rf"{_START}(?:where|whither|whence)\b|어디",
        rf"(?:here|at home|hard by|not far|{_PLACE})(?=[,.!]|$)",
        asks=True,
    ),
    Act(
        "time",
        rf"{_START}(?:when {_AUXILIARY}|what time)\b|언제|몇 ?시",
        r"(?:to-?morrow|to-?night|to-?day|anon|now|soon|presently|later|by and by|yesterday|(?:on )?"
        r"\w+day|(?:'tis |about |at )(?:now |almost |past )?\w+ o'clock)(?: (?:morning|night))?(?=[,.!]|$)"
        r"|(?:오늘|어제|방금|예전에|옛날에) 봤\w+",
        asks=True,
    ),
    Act(
        "number",
        rf"{_START}how (?:many|much|old|long|often)\b|(?:몇|얼마나).*\?",
        r"(?:some |about |like )?(?:one|two|three|four|five|six|seven|ten|twenty|\d+)"
        r"(?: or \w+)?(?: years)?(?=[,.!]|$)|\w+ ?번 봤\w+",
        asks=True,
    ),
    Act(
        "news",
        r"\bwhat(?:'s|s| is) (?:up|new|going on)|what (?:are|r) (?:you|u) (?:doing|up to)|\bsup\b|뭐 ?해|뭐 ?하고",
        r"(?:nothing|not much|no news)(?: much| at all| really)?|영화 ?보는 ?중\w*|지금 ?보는 ?중\w*|지금 보고 ?있\w+",
        is_ritual=True,
    ),
    QUESTION,
    Act(
        "yes or no",
        rf"{_START}{_AUXILIARY}(?:n'?t)? (?:{_SUBJECT}\b|.*\?)|\?\W*$|[을할될]까요?\W*$",
        rf"{_YES_OR_NO}(?:,? {ECHO})?(?=[,.!;:]|$)|{ECHO}(?=[,.!;]|$)"
        r"|(?:네|예|응|그럼요|물론[이입]\w+|당연[하한]\w*[죠지다])(?=\W*$)",
    ),
    Act(
        "greeting",
        r"^\W*(?:hello+|hi+|hey+|hiya|yo|howdy|greetings|hail|well met|how now|(?:good )?(?:morning"
        r"|morrow|afternoon|evening)|good (?:day|even))\b|nice to meet|my name is|long time no|^안녕|반가|반갑|하이\b",
        r"(?:hello+|hi+|hey+|hiya|yo|hail|well met|(?:you are )?welcome|god save (?:you|thee)|morning"
        r"|good (?:morning|morrow|day|even|evening|afternoon))(?: to (?:you|thee)| there)?"
        r"|how are (?:you|u)|what'?s up|how now|안녕하세요|안녕|반갑습니다|반가워요|반갑다",
        is_ritual=True,
    ),
    Act(
        "praise",
        r"\bi (?:really |do )?(?:love|like|miss|adore) (?:you|thee|talking)|\b(?:you are|you're|youre"
        r"|thou art) (?:\w+ ){0,2}(?:best|great|nice|kind|funny|smart|clever|sweet|amazing|awesome"
        r"|beautiful|wise|good)|well done|good job|(?:너|넌|당신).*(?:최고|좋아|똑똑|대단)",
        r"i (?:do |humbly )?thank (?:you|thee)|thanks|thank you|(?:i )?(?:love|miss) (?:you|thee)"
        r"|감사합니다|고맙습니다|고마워요",
        is_ritual=True,
    ),
    Act(
        "insult",
        r"\bi hate (?:you|thee)|shut up|go away|\b(?:you are|you're|youre|thou art) (?:\w+ ){0,2}"
        r"(?:stupid|dumb|boring|annoying|wrong|useless|fool|idiot|villain|liar|knave)|바보|멍청",
        r"(?:you|thou) (?:do me wrong|wrong me|wrong'st me|are too blunt)|fie(?:, fie)*|for shame"
        r"|what have i done|(?:so )?rude|how dare you|너무하네\w*|죄송합니다|미안합니다",
        is_ritual=True,
    ),
    Act(
        "bad news",
        r"\b(?:sad|tired|exhausted|sick|ill|lonely|miss my|shouted|yelled|ugh|hate|bored|stressed|worried|nervous|anxious|scared"
        r"|afraid|angry|upset|depressed|annoyed|frustrated|overwhelmed|awful|terrible|horrible|rough"
        r"|worst|bad|hurts?|headache|pain|died|dead|lost|broke|broken|failed|fired|missed|stuck"
        r"|forgot|crying|fight|argument|can't sleep|couldn't sleep|feeling (?:\w+ ){0,2}(?:down|low)"
        r"|not (?:\w+ )?(?:well|good|great))\b|피곤|힘들|힘드|우울|아파|아프|감기|심심|긴장돼|걱정|외로|속상|스트레스|기분.*안 ?좋",
        rf"{_I_AM} {_ADVERBS}sorry(?: for(?: it| you| that| thee| ?'t)| to hear (?:it|this|that))?"
        r"|alas(?: the day)?|alack|be (?:of good (?:cheer|comfort)|comforted|patient)|take comfort"
        r"|have (?:patience|comfort)|courage|(?:god|heaven) (?:help|comfort) (?:you|thee)|oh no+|ugh+"
        rf"|that sucks|poor (?:you|thing|soul)|{_IT_IS} (?:a )?(?:pity|rough|awful|the worst)"
        r"|힘내\w*|화이팅|파이팅|토닥토닥",
        is_ritual=True,
    ),
    Act(
        "good news",
        r"\b(?:happy|excited|glad|great|amazing|wonderful|awesome|lovely|won|passed"
        r"|promot\w+|engaged|married|birthday|finally|proud|delicious|getting an?|good (?:news|day|mood)"
        r"|(?:got|bought|adopted|booked|started) (?:a|the|my))\b|합격|생일|기분.*좋|승진|신나|칭찬",
        rf"{_I_AM} {_ADVERBS}glad(?: (?:of|on|to hear) ?(?:it|'t|that)| on't)?|(?:god|heaven) give "
        rf"(?:you|thee) joy|congrat\w+|(?:{_IT_IS} )?{_ADVERBS}(?:excellent|wonderful|amazing|awesome"
        r"|great|nice|well done|good news)|yay+|love (?:that|it)|축하\w*|부럽\w+|좋겠[다네]\w*|다행\w*[다요]",
        is_ritual=True,
    ),
    Act(
        "remark",
        r"\w",
        rf"(?:is it|is't|is that) (?:so|possible|true)|indeed|say(?:'st)? (?:you|thou) so|{_IT_IS} "
        rf"{_ADVERBS}(?:true|well|fair)|{_ADVERBS}true|i (?:do )?believe (?:it|you|thee)|really"
        r"|tell me more|(?:you say|thou say'st) (?:true|well)|so i (?:hear|think)|i see|same|oh nice"
        r"|fair enough|no way|맞아요|맞습니다|맞아|동감(?:입니다|합니다|이에요)?|공감\w*(?:니다|해요)|그러게\w*|저도요|저도 그\w+요",
        weight=4.5,
    ),
)
REMARK = ACTS[-1]
GREETING = next(act for act in ACTS if act.name == "greeting")

compiled = cache(re.compile)


def act_of(message: str) -> Act | None:
    """That of its last sentence, unless only an earlier one is more than a remark."""
    sentences = re.split(r"(?<=[.!?])\s+", message.lower().replace("’", "'").strip())
    found = [
        act
        for sentence in reversed(sentences)
        if (act := next((a for a in ACTS if compiled(a.message).search(sentence)), None))
    ]
    return next((act for act in found if act is not REMARK), found[0] if found else None)
