import {
  createContext,
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useContext,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { Notice } from "../ui/notice.tsx";

export interface Question {
  title: string;
  /** The text of the button that goes ahead. */
  verb: string;
  danger?: boolean;
  label: string;
  required?: boolean;
  /** It lets a change through, so only its button goes ahead: stray typing may end in Ctrl+Enter. */
  releases?: boolean;
  submit: (comment: string) => Promise<unknown>;
  body: ReactNode;
}

/** Confirms an action that goes on the record. If it is refused, the dialog stays open with the comment in it. */
function CommentDialog({ question, onClose }: { question: Question; onClose: () => void }): ReactNode {
  const { title, verb, danger, label, required, releases, submit, body } = question;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [comment, setComment] = useState("");
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();
  useEffect(() => dialog.current?.showModal(), []);

  const ready = !busy && (!required || comment.trim() !== "");
  const close = (): void => dialog.current?.close();
  const goAhead = (): void => {
    if (!ready) return;
    setBusy(true);
    submit(comment.trim())
      .then(close, setError)
      .finally(() => setBusy(false));
  };
  const onKeyDown = (event: KeyboardEvent): unknown =>
    !releases && event.key === "Enter" && (event.ctrlKey || event.metaKey) && goAhead();
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose} onKeyDown={onKeyDown}>
      <h2 id={titleId}>{title}</h2>
      <div className="muted">{body}</div>
      <label className="field">
        {label}
        <textarea
          rows={3}
          maxLength={4000}
          required={required}
          value={comment}
          onChange={(event) => setComment(event.target.value)}
        />
      </label>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className="toolbar">
        {!releases && (
          <span className="muted spacer keys">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd>
          </span>
        )}
        <button type="button" className="button" onClick={close}>
          Cancel
        </button>
        <button type="button" className={`button ${danger ? "danger" : "primary"}`} disabled={!ready} onClick={goAhead}>
          {verb}
        </button>
      </div>
    </dialog>
  );
}

const Ask = createContext<(question: Question) => void>(() => {});

/** Opens a dialog. It stays about what it was opened for, whatever becomes of the page behind it. */
export function useAsk(): (question: Question) => void {
  return useContext(Ask);
}

/** Stands above every page, where no refresh can take a dialog and its text away. */
export function Dialogs({ children }: { children: ReactNode }): ReactNode {
  const [open, setOpen] = useState<{ question: Question; key: number }>();
  // A dialog reports its closing a moment late, when the next may be open already.
  const ask = useCallback((question: Question) => setOpen((last) => ({ question, key: (last?.key ?? 0) + 1 })), []);
  return (
    <Ask value={ask}>
      {children}
      {open && <CommentDialog key={open.key} question={open.question} onClose={() => setOpen(undefined)} />}
    </Ask>
  );
}
