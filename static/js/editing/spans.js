// Spans count code points, as the server does.

export const overlaps = (one, other) => one[0] < other[1] && other[0] < one[1];

export const textOf = (side, span) => [...side.text].slice(...span).join("");
