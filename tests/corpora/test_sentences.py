import pytest

from corpora.text.sentences import split_sentences

SPACED = {
    "Hindi": ["नाव देर से आई।", "डॉ. राव कहाँ हैं?", "वे घर गए॥", "हम रुके।"],
    "Urdu": ["کشتی دیر سے آئی۔", "تم کہاں ہو؟", "میں گھر پر ہوں۔"],
    "Arabic": ["تأخر القارب.", "أين د. سمير؟", "لا أعرف."],
    "Armenian": ["Նավը ուշացավ։", "Մենք սպասեցինք:", "Անձրև էր գալիս։"],
    "Amharic": ["ጀልባው ዘገየ።", "የት ነህ፧", "ቤት ነኝ።"],
    "Greek": ["Πού είναι το πλοίο;", "Άργησε."],
    "Georgian": ["გემი დაგვიანდა (GPS).", "ჩვენ ველოდით."],
    "Russian": ["Мы были в г. Туле, на ул. Мира.", "Это я.", "Паром ушёл."],
    "French": ["Il a dit : « Le bac est parti. »", "« Déjà ? »", "Oui, M. Roux aussi."],
    "German": [
        "Die Fähre geht am 1. Mai und kostet ca. acht Euro.",
        "Sie nimmt z. B. Räder bzw. Autos mit.",
        "Der Kapitän rief: „Alle an Bord!“",
        "Im 20. Jahrhundert war das anders.",
        "Er wurde 80.",
        "Dann sagte er: »Genug.«",
        "»Warum?«",
    ],
    "Danish ordinals": ["Vi sejler den 3. maj.", "Det var under 2. Verdenskrig."],
    "English numbers": ["She was 80.", "Nobody knew.", "We ran 5 km.", "Ola won.", "Hmm.", "Odd."],
    "own abbreviation": ["Take the alleg. and go.", "Play it alleg. Mozart would."],
    "own title": ["We met Kapt. Berg.", "Then Kapt. Lund spoke.", "I thanked Kapt. Berg for it."],
    "a name is no title": ["We met Ola.", "Per saw Ola.", "Kari left with Ola.", "So it went."],
}
UNSPACED = {
    "Korean": ["배가 늦었습니다.", "표는 2.5배였어요.", "왜 그럴까?", "모르겠다."],
    "Chinese": ["他说：“船来了。”", "我们都很高兴！", "“真的吗？”", "真的。"],
    "Japanese": ["「船が来た。」と彼は言った。", "本当？", "本当だ。"],
}


@pytest.mark.parametrize("name", [*SPACED, *UNSPACED])
def test_sentences_end_rightly(name):
    sentences, gap = (SPACED[name], " ") if name in SPACED else (UNSPACED[name], "")
    assert list(split_sentences(gap.join(sentences))) == sentences


@pytest.mark.parametrize("name", ["Hindi", "Urdu", "Amharic", "German"])
def test_a_file_of_such_paragraphs_is_prose(read, name):
    assert read((" ".join(SPACED[name]) + "\n\n") * 2) == SPACED[name] * 2


def test_items_are_split_on_request(read):
    text = "".join(UNSPACED["Korean"]) + "\n" + "2020. 5. 1 출항했다."
    assert read(text, split="sentences") == [*UNSPACED["Korean"], "2020. 5. 1 출항했다."]
