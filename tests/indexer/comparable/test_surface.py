import pytest

from indexer.comparable.surface import names, numbers


@pytest.mark.parametrize("text", ["2018 и 1 500 000", "༢༠༡༨ དང་ ༡༥༠༠༠༠༠", "２０１８年1,500,000人"])
def test_numbers_are_the_same_however_they_are_written(text):
    assert numbers(text) == {"2018", "1500000"}


def test_names_are_found_inside_a_script_with_no_spaces():
    assert names("CNNགསར་ཁང་") == names("据ＣＮＮ报道") == {"cnn"}
