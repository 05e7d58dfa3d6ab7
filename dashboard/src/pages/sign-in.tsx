import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import type { Session } from "../../../src/contracts/api/index.ts";
import { cache, post, SESSION_KEY } from "../api/client.ts";
import { useTitle } from "../app/page-head.tsx";
import { Logo } from "../ui/logo.tsx";
import { Notice } from "../ui/notice.tsx";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** The gateway sends only a code, so that a crafted link cannot put words on this page. */
const OIDC_FAILURES = new Map([
  ["expired", "That sign-in took too long, or began in another browser. Try again."],
  ["no_role", "You are signed in at your provider, but have no role in Sentinel. Ask an admin for one."],
  ["provider", "Your identity provider did not complete the sign-in. The gateway's log has the cause."],
]);

/** `sentinel demo --serve` prints a link with a token in it. Only a gateway on this computer takes one. */
function takeLinkedToken(): string | undefined {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return LOOPBACK.includes(location.hostname) ? token : undefined;
}

export function SignInPage({ oidc }: { oidc: boolean }): ReactNode {
  useTitle("Sign in");
  const [token, setToken] = useState("");
  const {
    mutate: signIn,
    error,
    isPending,
  } = useMutation({
    mutationFn: (secret: string) => post<Session>("/session", { token: secret.trim() }),
    onSuccess: async (session) => {
      // What the last user of this tab could read is not the next one's to see.
      await cache.cancelQueries();
      cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
      cache.setQueryData(SESSION_KEY, session);
    },
  });
  useEffect(() => {
    const linked = takeLinkedToken();
    if (linked) signIn(linked);
  }, [signIn]);

  const oidcFailure = OIDC_FAILURES.get(new URLSearchParams(location.search).get("sign_in_error") ?? "");
  const next = oidcFailure ? "/" : location.pathname + location.search + location.hash;
  const failure = error?.message ?? oidcFailure;
  return (
    <main className="sign-in">
      <Logo />
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(token);
        }}
      >
        <h1>Sign in</h1>
        {failure && <Notice tone="bad">{failure}</Notice>}
        {oidc && (
          <>
            <a className="button primary" href={`/auth/oidc/start?${new URLSearchParams({ next })}`}>
              Continue with single sign-on
            </a>
            <p className="divider muted">or</p>
          </>
        )}
        <label className="field">
          Access token
          <input
            type="password"
            autoComplete="current-password"
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </label>
        <button type="submit" className={`button ${oidc ? "" : "primary"}`} disabled={isPending}>
          Sign in
        </button>
      </form>
      <p className="muted">
        An admin makes tokens with <code>sentinel token</code>.
      </p>
    </main>
  );
}
