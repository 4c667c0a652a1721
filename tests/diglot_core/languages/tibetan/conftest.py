import pytest

from diglot_core.corpus import Corpus
from diglot_core.model.settings import Settings
from tests.support import add_files

# Model-written.
PAIRS = """\
བོད་ཡིག\t汉文
སྲིད་གཞུང་གིས་སློབ་གྲྭ་གསར་པ་ཞིག་བཙུགས།\t政府建立了一所新学校。
ཨ་རིའི་སྲིད་གཞུང་ལ་དངུལ་མེད།\t美国的政府没有钱。
མི་དམངས་ཀྱིས་སྲིད༌གཞུང་ལ་རྒྱབ་སྐྱོར་བྱས།\t人民支持政府。
ཁོང་ནི་ཨ་རིའི་སྲིད་འཛིན་རེད།\t他是美国的总统。
Obamaཨ་རིར་ཕྱིན་སོང་།\t奥巴马去了美国。
ཨ་རིས་ཨུ་རུ་སུ་ལ་སྐྱོན་བརྗོད་བྱས།\t美国批评了俄罗斯。
Donནི་སློབ་གྲྭའི་དགེ་རྒན་ཡིན།\t唐是学校的老师。
དོན་འདི་གལ་ཆེན་པོ་རེད།\t这件事很重要。
ཕྲུ་གུ་ཚོ་སློབ་གྲྭར་འགྲོ་གི་འདུག\t孩子们去学校。
ང་༢༠༠༩ལོར་ལྷ་སར་སླེབས།\t我2009年到了拉萨。
ང་འགྲོ་མི་ཐུབ།\t我不能去。
ཁོ་འགྲོ་ཐུབ།\t他能去。
"""


@pytest.fixture(scope="package")
def tibetan(tmp_path_factory, aligner):
    folder = tmp_path_factory.mktemp("tibetan")
    (folder / "pairs.tsv").write_text(PAIRS, "utf-8")
    corpus = Corpus(Settings(folder / "corpus"))
    add_files(corpus, aligner, folder / "pairs.tsv")
    return corpus
