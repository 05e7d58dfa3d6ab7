import type { UseQueryResult } from "@tanstack/react-query";
import { CloudAlert, Lock, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { RequestError } from "../api/client.ts";
import { Empty } from "../ui/notice.tsx";

const SKELETON = (
  <div className="card skeleton" role="status" aria-label="Loading">
    <i />
    <i />
    <i />
  </div>
);

const FAILURES = { 403: [Lock, "You do not have access to this"], 404: [SearchX, "Not found"] } as const;

interface LoadedProps<Reply> {
  query: UseQueryResult<Reply>;
  placeholder?: ReactNode;
  children: (reply: Reply) => ReactNode;
}

/** The loading and error states of every request. */
export function Loaded<Reply>({ query, placeholder = SKELETON, children }: LoadedProps<Reply>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return placeholder;
  const status = query.error instanceof RequestError ? query.error.status : 0;
  const [icon, title] = status === 403 || status === 404 ? FAILURES[status] : [CloudAlert, "This could not be loaded"];
  return (
    <div className="card" role="alert">
      <Empty icon={icon} title={title}>
        <p>{query.error.message}</p>
        <button type="button" className="button" onClick={() => query.refetch()}>
          Try again
        </button>
      </Empty>
    </div>
  );
}
