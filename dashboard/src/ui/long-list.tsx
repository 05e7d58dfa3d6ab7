import { Fragment, type ReactNode, useState } from "react";
import { number } from "./format.ts";

interface LongListProps<Item> {
  items: Item[];
  first?: number;
  step?: number;
  /** An item that a link points to is shown wherever it stands in the list. */
  pinned?: (item: Item) => boolean;
  children: (item: Item, index: number) => ReactNode;
}

/** Renders the start of a list and more on request, so that a page's size does not grow with the run's. */
export function LongList<Item>({ items, first = 10, step = 100, pinned, children }: LongListProps<Item>): ReactNode {
  const [limit, setLimit] = useState(first);
  const shown = [...items.entries()].filter(([index, item]) => index < limit || pinned?.(item));
  const left = items.length - shown.length;
  return (
    <>
      {shown.map(([index, item]) => (
        <Fragment key={index}>{children(item, index)}</Fragment>
      ))}
      {left > 0 && (
        <button type="button" className="more" onClick={() => setLimit(limit + step)}>
          {left > step ? `Show ${step} more of ${number(left)}` : `Show ${left} more`}
        </button>
      )}
    </>
  );
}
