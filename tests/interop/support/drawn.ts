// What a browser has drawn. It runs in the page, of either browser.

/** The characters of an element as they stand on the screen: line by line, each from left to right. */
export function drawn(element: Element): string[] {
  const letters: { letter: string; x: number; y: number }[] = [];
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const { segment, index } of new Intl.Segmenter().segment(texts.currentNode.textContent ?? "")) {
      const range = new Range();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + segment.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (width > 0) letters.push({ letter: segment, x: x + width / 2, y: y + height / 2 });
    }
  }
  const lines: (typeof letters)[] = [];
  for (const letter of letters.sort((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    if (line?.[0] && letter.y - line[0].y < 9) line.push(letter);
    else lines.push([letter]);
  }
  return lines.map((line) => line.sort((a, b) => a.x - b.x).reduce((text, { letter }) => text + letter, ""));
}

/** How right-to-left words stand on the screen, from left to right. */
export function turned(words: string): string {
  return [...new Intl.Segmenter().segment(words)].reduce((text, { segment }) => segment + text, "");
}

/** Texts whose figures and signs Unicode's algorithm would reorder, and how they must stand. */
export const DIRECTIONS: [text: string, lines: string[]][] = [
  [
    "-- ניקוי\nDELETE FROM t WHERE total <\n100 - 5;",
    [`-- ${turned("ניקוי")}`, "DELETE FROM t WHERE total <", "100 - 5;"],
  ],
  ["محمد علي +971 50 123 4567", [`+971 50 123 4567 ${turned("محمد علي")}`]],
  ["Call محمد علي 050 123 4567", [`Call ${turned("محمد علي")} 050 123 4567`]],
  ["محمد ٠٥٠ ١٢٣", [`٠٥٠ ١٢٣ ${turned("محمد")}`]],
  ["דנה (03) 555-1234", [`(03) 555-1234 ${turned("דנה")}`]],
  ["VALUES ('אב', 1, 'גד', 2)", [`VALUES ('${turned("אב")}', 1, '${turned("גד")}', 2)`]],
  ["מחיר < 100 - 5", [`${turned("מחיר")} < 100 - 5`]],
  ["שלם 120 EUR היום.", [`.${turned("היום")} 120 EUR ${turned("שלם")}`]],
  ["שלם 100\u200B5", [`${turned("שלם")} 100U+200B5`]],
];
