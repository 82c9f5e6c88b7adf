// Where things lie on a page.

/** For each selector: its box, and those of the selectors that it overlaps, itself included. */
export async function layout(page, selectors) {
  const boxes = await Promise.all(selectors.map((id) => page.locator(id).boundingBox()));
  return boxes.map(({ x, y, width, height }) => {
    const meets = (b) =>
      b.x < x + width && x < b.x + b.width && b.y < y + height && y < b.y + b.height;
    return { x, y, width, height, met: selectors.filter((_, other) => meets(boxes[other])) };
  });
}
