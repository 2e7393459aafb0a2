import pytest

from pdfexorcist_assets.core.words.ocr_vote import Glance, expects_figure, own_choice, vote

FAMILIES = {"a": "a", "b": "b", "c": "c", "twin": "a"}


def anything(text):
    return True


def outcome(fits=anything, **readings):
    return vote(readings, FAMILIES, fits)


def glances(*texts):
    return [Glance(text, 0.9) for text in texts]


def test_a_split_is_not_agreed_and_keeps_each_candidate():
    split = outcome(a="58", b="53")
    assert not split.agreed
    assert [(ballot.text, ballot.engines) for ballot in split.ballots] == [("58", ("a",)), ("53", ("b",))]


def test_two_of_three_witnesses_are_a_majority():
    assert outcome(a="53", b="58", c="58")[::2] == ("58", True)


@pytest.mark.parametrize(
    "readings", [{"a": "58"}, {"a": "58", "b": None}, {"a": "58", "b": ""}, {"a": "58", "twin": "58"}]
)
def test_one_family_is_never_enough(readings):
    assert not outcome(**readings).agreed


def test_engines_that_both_read_nothing_do_not_agree_on_a_blank():
    assert outcome(a="", b="")[::2] == ("", False)


def test_an_agreed_reading_that_the_ink_belies_is_not_inked():
    assert not outcome(lambda text: "." in text, a="125", b="125").inked


def test_a_letter_counts_for_its_digit_only_among_figures_and_the_ballot_says_so():
    readings = {"a": "10", "b": "1O"}
    assert not vote(readings, FAMILIES, anything).agreed
    among = vote(readings, FAMILIES, anything, among_figures=True)
    assert among.agreed
    assert among.ballots[0].note == "b read the look-alike 1O"


def test_a_figure_that_no_engine_read_is_never_supplied():
    among = vote({"a": "I", "b": "l"}, FAMILIES, anything, among_figures=True)
    assert (among.text, among.agreed) == ("I", False)


def test_a_code_is_not_taken_for_a_figure_but_a_word_in_a_column_of_figures_is():
    assert not expects_figure({"S101", "5101"}, [])
    assert expects_figure({"O", "0"}, ["12", "7", "Total"])


def test_an_engine_stands_by_what_it_read_most_often():
    assert own_choice(glances("53", "58", "53"), anything) == ("53", 2)


def test_an_engine_prefers_a_reading_that_fits_the_ink():
    assert own_choice(glances("125", "12.5", "125"), lambda text: "." in text) == ("12.5", 1)
