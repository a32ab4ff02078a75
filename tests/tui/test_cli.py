import math
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tui.command_line import process, quoth


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("foxes.txt").write_text("red fox runs\nred hen runs")
    Path("probe.txt").write_text("red fox runs\n\nred zebra runs\n")
    Path("mail.txt").write_text("send the invoice\n")


def test_stats_and_the_one_note():
    result = quoth("stats foxes.txt --json")
    wanted = {"sentences": 2, "tokens": 6, "vocabulary": 4, "ngrams": [7, 6, 6]}
    assert wanted.items() <= result.records[0].items()
    assert result.err.count("\n") == result.err.count("default discounts") == 1


def test_generate():
    lines = quoth("generate foxes.txt -n 3 --prefix 'Blue fox' --seed 1 --json").records
    assert lines == [{"text": "Blue fox runs", "copied": False}] * 3
    plain = quoth("generate foxes.txt --about hen")
    assert plain.out == "red hen runs\n"
    assert "1 of 1 copied" in plain.err
    runs = quoth("generate foxes.txt --about hen --explain --json").records[0]["runs"]
    assert runs[0]["origin"]["sentence"] == 2


def test_complete_and_prob():
    found = quoth("complete foxes.txt 'red ' -k 2 --json").records
    assert [one["text"] for one in found] == ["red fox", "red hen"]
    assert found[0]["probability"] == pytest.approx(5 / 12)
    assert quoth("prob foxes.txt red --given '' --json").records == [
        {"probability": pytest.approx(7 / 12)}
    ]
    assert quoth("prob foxes.txt fox --given red --order 2 --add-k 2").out == "0.214286\n"  # 3/14


def test_score_gives_one_result_for_each_line():
    scores = quoth("score foxes.txt probe.txt --json --base 2 --tokens").records
    assert [(one["tokens"], one["oov"]) for one in scores] == [(4, 0), (1, 0), (4, 1)]
    assert scores[0]["log10"] == pytest.approx(-0.805929, abs=1e-6)
    assert scores[0]["log2"] == pytest.approx(-0.805929 * math.log2(10))
    assert [token["oov"] for token in scores[2]["by_token"]] == [False, True, False, False]
    assert quoth("score foxes.txt probe.txt").out.startswith(
        "-0.805929\t1.59\t4\t0\tred fox runs\n"
    )
    ranked = quoth("score foxes.txt probe.txt --rank --json").records
    assert [one["text"] for one in ranked] == ["red fox runs", "", "red zebra runs"]


def test_a_zero_probability_is_null_in_json_and_infinite_in_text():
    assert quoth("score foxes.txt probe.txt --smoothing mle --json").records[2]["log10"] is None
    found = quoth("eval foxes.txt probe.txt --smoothing mle --json").records[0]
    assert (found["perplexity"], found["zero_sentences"]) == (None, 1)
    assert "infinite (1 sentence at 0)" in quoth("eval foxes.txt probe.txt --smoothing mle").out


def test_eval_reads_blank_lines_as_kenlm_does_only_when_asked():
    assert quoth("eval foxes.txt probe.txt --json").records[0]["tokens"] == 8
    found = quoth("eval foxes.txt probe.txt --tokenizer whitespace --split lines --json").records[0]
    assert (found["tokens"], found["oov_rate"]) == (9, pytest.approx(1 / 9))
    assert found["perplexity_known"] < found["perplexity"]
    quoth("train foxes.txt --tokenizer whitespace --split lines -o m.quoth")
    assert quoth("eval m.quoth probe.txt --json").records == [found]


def test_compare_puts_the_unknown_rate_beside_each_perplexity():
    rows = quoth("compare romeo --orders 1,2 --smoothings add-k,stupid-backoff --json").records
    assert [(row["order"], row["perplexity"] is None) for row in rows] == [
        (1, False),
        (1, True),
        (2, False),
        (2, True),
    ]
    assert all(row["oov_rate"] > 0 and row["tokens"] > 1000 for row in rows)


def test_ngrams_find_and_tokenize():
    assert quoth("ngrams foxes.txt -n 2 --top 1").out == "2\t-0.234083\t<s> red\n"
    assert len(quoth("ngrams foxes.txt -n 4 --json").records) == 4
    assert quoth("find foxes.txt HEN").out == "red [hen] runs  (sentence 2)\n"
    Path("korean.txt").write_text("영화가 좋았다\n", encoding="utf-8")
    assert quoth("tokenize korean.txt korean.txt").out == "영화 ‿가 좋았다\n"
    assert quoth("tokenize korean.txt korean.txt --tags").out.startswith("영화/Noun ‿가/Josa")


@pytest.mark.parametrize("name", ["m.quoth", "m.arpa", "m.arpa.gz"])
def test_a_saved_model_is_a_source(name):
    assert quoth(f"train foxes.txt -o {name}").code == 0
    assert quoth(f"score {name} probe.txt").out == quoth("score foxes.txt probe.txt").out
    assert quoth(f"generate {name} --json").records[0]["copied"] is None


def test_sources_are_joined_added_and_mixed():
    quoth("train foxes.txt --order 2 --smoothing witten-bell -o old.quoth")
    quoth("train old.quoth mail.txt -o added.quoth")
    quoth("train foxes.txt mail.txt --order 2 --smoothing witten-bell -o all.quoth")
    assert Path("added.quoth").read_bytes() == Path("all.quoth").read_bytes()
    mixed = "prob foxes.txt send --given '' --with mail.txt --smoothing mle"
    assert quoth(f"{mixed} --mix 0.7,0.3").out == "0.3\n"
    assert float(quoth(f"{mixed} --mix-on mail.txt").out) > 0.99


def test_remembered_corpora():
    quoth("corpora add foxes.txt --name den")
    entries = {entry["name"]: entry for entry in quoth("corpora --json").records}
    assert (entries["den"]["ready"], entries["nsmc"]["ready"]) == (True, False)
    assert quoth("stats den --json").records[0]["sentences"] == 2
    assert "red hen runs" in quoth("corpora preview den").out
    quoth("corpora remove den")
    quoth("stats den").assert_fails(1, "den")
    assert Path("foxes.txt").exists()


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("generate shakespear", 1, "shakespeare"),
        ("generate empty.txt", 1, "no "),
        ("generate broken.quoth", 1, "damaged"),
        ("generate broken.arpa", 1, "line 1"),
        ("generate nsmc", 1, "ratings_train.txt"),
        ("generate romeo --label Juleit", 1, "Juliet"),
        ("generate romeo --about zzyzx", 1, "does not know"),
        ("score romeo missing.txt", 1, "missing.txt"),
        ("train romeo -o nowhere/m.quoth", 1, "no folder"),
        ("train foxes.txt -o foxes.txt", 1, "one of the inputs"),
        ("train foxes.txt -o mail.txt", 1, "not a model"),
        ("train foxes.txt -o m.arpa.bz2", 1, ".arpa.gz"),
        ("train foxes.txt -o m.arpa --prune 0 1", 2, "commas"),
        ("generate", 2, "SOURCE"),
        ("genrate romeo", 2, "generate"),
        ("corpora lsit", 2, "list"),
        ("generate romeo --order 99", 2, "from 1 to 16"),
        ("generate romeo -n 999999999999", 2, "1,000,000"),
        ("complete romeo a -k 999999999999", 2, "100,000"),
        ("stats romeo --weights 1,x", 2, "--weights"),
        ("score - -", 2, "standard input"),
    ],
)
def test_failures_are_one_line(line, code, message):
    Path("empty.txt").write_text("\n")
    Path("broken.quoth").write_text("junk")
    Path("broken.arpa").write_text("junk")
    result = quoth(line)
    notes = [note for note in result.err.splitlines(True) if "left out" not in note]
    result._replace(err="".join(notes)).assert_fails(code, message)
    assert Path("mail.txt").read_text() == "send the invoice\n"


@pytest.mark.parametrize(
    "line",
    [
        "generate",
        "generate --json",
        "ngrams",
        "ngrams --json",
        "find {} red",
        "score {} {}",
        "stats {}x",
    ],
)
def test_no_escape_sequence_reaches_the_terminal(line):
    name = "\x1b[31m.txt"
    Path(name).write_text("red \x1b]0;title\x07 \x9b2J \u202efox\n", encoding="utf-8")
    line = line.format(name, name) if "{}" in line else f"{line} {name}"
    result = quoth(f"{line} --tokenizer whitespace --split lines --encoding utf-8")
    assert result.code == (1 if line.startswith("stats") else 0), result.err
    assert "[31m" in result.err or ("\\u001b" if "--json" in line else "␛") in result.out
    assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e")


def test_pipes():
    assert process("generate - --about hen", "red hen runs\n").out == "red hen runs\n"
    assert process("chat foxes.txt", "a hen?\na fox?\n").out == "red hen runs\nred fox runs\n"
    closed = process("generate romeo -n 50000 --allow-copies | head -1")
    assert (closed.code, closed.out.count("\n")) == (0, 1)
    assert "Error" not in closed.err


def test_korean_output_survives_an_ascii_locale():
    Path("korean.txt").write_text("영화가 좋았다\n", encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    result = process("generate korean.txt --tokenizer words --prefix 영화", env=ascii_only)
    assert result.out.startswith("영화가 좋았다")


def test_help_loads_nothing_heavy_and_english_needs_no_java():
    script = (
        "import sys; from tui.cli.main import run; run(sys.argv[2:]);"
        "sys.exit(' '.join(set(sys.argv[1].split()) & set(sys.modules)) or 0)"
    )
    for unwanted, arguments in (
        ("numpy pyarrow textual prompt_toolkit", ["--help"]),
        ("lm.okt.client textual", ["generate", "foxes.txt"]),
        ("pyarrow", ["generate", "foxes.txt"]),  # now that it is cached
    ):
        subprocess.run([sys.executable, "-c", script, unwanted, *arguments], check=True)


def test_version_and_shell_completion():
    assert quoth("--version").out.startswith("quoth 0.")
    asking = {
        "_QUOTH_COMPLETE": "bash_complete",
        "COMP_WORDS": "quoth generate sh",
        "COMP_CWORD": "2",
    }
    assert process("", env=asking).out == "plain,shakespeare\n"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("'</s>' --given Sam", "0.5"),
        ("I --given '<s>'", "0.666667"),
        ("am --given '<s> <s> I'", "0.666667"),
        ("'<unk>'", "0"),
        ("'<s> I am Sam </s>'", "0.111111"),
    ],
)
def test_the_textbooks_first_exercise(question, answer):
    Path("sam.txt").write_text("I am Sam\nSam I am\nI do not like green eggs and ham\n")
    assert quoth(f"prob sam.txt {question} --order 2 --smoothing mle").out == answer + "\n"


def test_prob_takes_a_token_as_ngrams_lists_it():
    assert quoth("prob foxes.txt ‿o --given f --tokenizer chars --smoothing mle").out == "1\n"


def test_given_weights_are_compared_only_at_their_own_order():
    rows = quoth("compare foxes.txt probe.txt --weights 1,1,1 --json").records
    assert [(row["order"], row["smoothing"]) for row in rows] == [(3, "interpolated")]
    quoth("compare foxes.txt probe.txt --weights 1,1,1 --orders 2").assert_fails(2, "--order")


def test_lower_orders_are_listed_as_prob_gives_them():
    rows = quoth("ngrams foxes.txt -n 2 --smoothing add-k --sentence 'red fox' --json").records
    assert 10 ** rows[1]["log10"] == pytest.approx(2 / 8)


def test_compare_on_a_test_file():
    (row,) = quoth("compare foxes.txt probe.txt --orders 3 --smoothing add-k --json").records
    alone = quoth("eval foxes.txt probe.txt --smoothing add-k --json").records[0]
    assert row["perplexity"] == alone["perplexity"]


def test_a_scored_line_keeps_its_tabs():
    Path("table.txt").write_text("7\tred fox\n")
    assert quoth("score foxes.txt table.txt").out.endswith("\t7\tred fox\n")


@pytest.mark.parametrize("keep", ["", "--keep-text"])
def test_a_saved_label_holds_nothing_of_the_others(keep):
    others = "".join(f"Other,my Secret number {number} Secret\n" for number in range(50))
    Path("chat.csv").write_text(f"sender,message\nMe,hello there\n{others}")
    assert quoth(f"train chat.csv --label Me -o me.quoth {keep}").code == 0
    saved = Path("me.quoth").read_bytes().lower()
    assert (b"hello" in saved, b"secret" in saved, b"other" in saved) == (True, False, False)


def test_score_says_when_it_guessed_an_encoding():
    Path("old.txt").write_text("the café is naïve\n" * 5, encoding="cp1252")
    result = quoth("score foxes.txt old.txt")
    assert result.out.endswith("the café is naïve\n")
    assert "read as cp1252" in result.err


@pytest.mark.parametrize("limit", ["--min-count 2", "--prune 1", "--max-vocabulary 2"])
def test_a_saved_model_holds_nothing_of_the_words_it_dropped(limit):
    Path("text.txt").write_text("red fox\nred fox\nred Zanzibar fox\n")
    assert quoth(f"train text.txt {limit} -o m.quoth").code == 0
    assert b"zanzibar" not in Path("m.quoth").read_bytes().lower()


def test_text_without_labels_is_not_silently_left_out_of_a_labelled_model():
    Path("chat.csv").write_text("sender,message\nAnn,hello there\nBob,good day\n")
    quoth("train chat.csv --label Ann --keep-text -o ann.quoth")
    result = quoth("train ann.quoth mail.txt -o both.quoth")
    assert (result.code, "mix them instead" in result.err) == (1, True)


def test_notes_that_quote_an_arpa_header_are_not_overwritten():
    notes = "A model begins:\n\n\\data\\\nngram 1=7\n"
    Path("notes.md").write_text(notes)
    quoth("train foxes.txt -o notes.md").assert_fails(1, "left alone")
    assert Path("notes.md").read_text() == notes


def test_a_named_pipe_is_read_once_and_not_cached():
    quoth("train mail.txt -o m.quoth")
    assert process("train <(cat foxes.txt) -o m.quoth").code == 0
    assert quoth("stats m.quoth --json").records[0]["sentences"] == 2
    assert process("stats <(cat foxes.txt) --json").records[0]["sentences"] == 2
    assert quoth("cache --json").records == []


@pytest.mark.parametrize("name", ["m.quoth --keep-text", "m.arpa"])
def test_a_label_in_a_mixture_takes_unlabelled_text_whole_and_saves_no_other_label(name):
    others = "".join(f"Other,my secret number {number}\n" for number in range(50))
    Path("chat.csv").write_text(f"sender,message\nMe,hello there\n{others}")
    assert quoth(f"train chat.csv mail.txt --mix 1,1 --label Me -o {name}").code == 0
    saved = Path(name.split()[0]).read_bytes()
    assert [word in saved for word in (b"hello", b"invoice", b"secret")] == [True, True, False]
