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

/** Texts with right-to-left letters, and how Unicode's algorithm sets them, as a mail program does. */
export const DIRECTIONS: [text: string, lines: string[]][] = [
  [
    "-- ניקוי\nDELETE FROM t WHERE total <\n100 - 5;",
    [`${turned("ניקוי")} --`, "DELETE FROM t WHERE total <", "100 - 5;"],
  ],
  ["- לשלם 500 לדוד ואז 300 לשרה", [`${turned("לשרה")} 300 ${turned("לדוד ואז")} 500 ${turned("לשלם")} -`]],
  ["(שולמו 3 מתוך 10 חשבוניות)", [`)${turned("חשבוניות")} 10 ${turned("מתוך")} 3 ${turned("שולמו")}(`]],
  ["היתרה היא 500. 300 מהם חסומים", [`${turned("מהם חסומים")} 300 .500 ${turned("היתרה היא")}`]],
  ["שלם 120 EUR היום.", [`.${turned("היום")} EUR 120 ${turned("שלם")}`]],
];
