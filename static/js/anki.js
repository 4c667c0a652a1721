// Anki's text format, with a front and a back, so that it fits the Basic note type.

// With html:false, Anki shows <b> as it is written.
const HEADER = ["#separator:tab", "#html:false", "#tags:diglot"];

const quoted = (field) => `"${field.replaceAll('"', '""')}"`;

export function ankiFile(cards) {
  const notes = cards.map(({ word, pinyin, gloss, example, rendered }) => {
    const back = [pinyin, gloss, example, rendered].filter(Boolean).join("\n");
    return [word, back].map(quoted).join("\t");
  });
  return new Blob([[...HEADER, ...notes, ""].join("\n")], { type: "text/plain;charset=utf-8" });
}
