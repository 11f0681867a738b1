from hypothesis import given, settings
from hypothesis import strategies as st

from rlite.formatting.collation import collate


def test_punctuation_then_digits_then_letters_with_small_ones_first():
    assert collate(["B", "a", "9", "-", "b", "A", "_", "1"]) == ["_", "-", "1", "9", "a", "A", "b", "B"]


def test_accents_only_break_ties():
    assert collate(["ez", "éa", "f", "ea"]) == ["ea", "éa", "ez", "f"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=4), max_size=8))
def test_the_ascii_shortcut_gives_the_order_of_the_unicode_table(texts):
    assert [text for text in collate([*texts, "é"]) if text != "é"] == collate(texts)
