import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Notice } from "../ui/notice.tsx";

interface CommentDialogProps {
  title: string;
  /** The text of the button that goes ahead. */
  verb: string;
  danger?: boolean;
  label: string;
  required?: boolean;
  submit: (comment: string) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Confirms an action that goes on the record. If it is refused, the dialog stays open with the comment in it. */
export function CommentDialog(props: CommentDialogProps): ReactNode {
  const { title, verb, danger, label, required, submit, onClose, children } = props;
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
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && goAhead();
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose} onKeyDown={onKeyDown}>
      <h2 id={titleId}>{title}</h2>
      <div className="muted">{children}</div>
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
        <span className="muted spacer keys">
          <kbd>Ctrl</kbd> <kbd>Enter</kbd>
        </span>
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
