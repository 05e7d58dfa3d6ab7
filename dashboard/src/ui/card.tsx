import type { ReactNode } from "react";

interface CardProps {
  id?: string;
  title: string;
  note?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}

export function Card({ id, title, note, tools, children }: CardProps): ReactNode {
  return (
    <section id={id} className="card" aria-label={title}>
      <header className="card-head">
        <div>
          <h2>{title}</h2>
          {note && <p className="muted">{note}</p>}
        </div>
        {tools && <div className="toolbar">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

/** Labelled values. A row without a value is left out. */
export function Properties({ rows }: { rows: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="properties">
      {Object.entries(rows)
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
