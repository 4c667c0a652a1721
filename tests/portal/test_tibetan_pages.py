"""The pair is model-written."""

TIBETAN = "ཨ་རིའི་སྲིད་གཞུང་གིས་ལོ་འདིར་གྲོང་ཁྱེར་ཆེན་པོ་མང་པོའི་ནང་སློབ་གྲྭ་གསར་པ་དང་སྨན་ཁང་གསར་པ་བཙུགས་སོང་།"
CHINESE = "美国的政府今年在很多大城市建立了新学校和新医院。"

LINE_ENDS = """paragraph => {
  const ends = [], range = new Range();
  const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  let top, last;
  for (let node; (node = texts.nextNode()); ) {
    for (let at = 0; at < node.length; at++) {
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      const box = range.getBoundingClientRect();
      if (box.top > top + 15) ends.push(last);
      [top, last] = [box.top, node.data[at]];
    }
  }
  return ends;
}"""


def test_a_student_types_wylie_on_a_phone(corpus_of, serving, open_page):
    corpus = corpus_of((TIBETAN, CHINESE), langs=("bo", "zh"))
    with serving(corpus.settings.folder) as url:
        page = open_page(base_url=url, viewport={"width": 320, "height": 700})
        page.goto("/")
        page.locator(".search input[name=q]").fill("srid gzh")
        page.get_by_role("option").filter(has_text="སྲིད་གཞུང").click()
        page.get_by_role("link", name="政府").first.wait_for()
        example = page.locator(".hit p[lang=bo]")
        assert example.locator("mark").all_inner_texts() == ["སྲིད་གཞུང་"]
        assert set(example.evaluate(LINE_ENDS)) == {"་"}
