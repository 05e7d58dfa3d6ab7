const MAX_REMEMBERED = 20_000;

/** The same few names are asked about again and again. */
function remembering<Answer>(compute: (name: string) => Answer): (name: string) => Answer {
  const answers = new Map<string, Answer>();
  return (name) => {
    const known = answers.get(name);
    if (known !== undefined) return known;
    if (answers.size > MAX_REMEMBERED) answers.clear();
    const answer = compute(name);
    answers.set(name, answer);
    return answer;
  };
}

/** A name as lower-case words, however it is spelt. */
export const spaced = remembering((name) =>
  name
    .slice(-200)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/([A-Z])([A-Z][a-z]{2})/g, "$1 $2")
    .replace(/[^A-Za-z]+/g, " ")
    .trim()
    .toLowerCase(),
);

/** A test for any of these phrases among a name's words. */
export function saying(phrases: RegExp): (name: string) => boolean {
  return remembering((name) => phrases.test(` ${spaced(name)} `));
}

const namesCheck = saying(
  / (auth|(?<!web )authn|authz|authenticated?|authentication|authori[sz]ed?|authori[sz]ation|login required|logged in|signed in|(req|requires?|ensure|check|verify|assert|needs?|has|is|only|validate|must|must be) (\w{1,20} )?(login|sign in|user|admin|staff|superuser|owner|ownership|writer|member|roles?|authority|scopes?|session|token|jwt|access|api key|perms?|privileges?)|(admins?|staff|owner|roles?|jwt|token|member|superuser|key|user|scopes?|perms?) (required|only|allowed|accepted|guard)|(admin|jwt|acl|rbac) (middleware|mw|check|procedure)|permissions?|(current|verified) (\w{1,20} )?(user|superuser)|get admin user|passes test|protect|protected|secured|use guards|authed|restrict to|method security) |^ roles $/,
);

/** It opens a route on purpose, or lets a caller through without asking who it is. */
export const soundsOpen = saying(
  /^ (is )?public( route| api| endpoint| access)? $| (allow any|permit all|anonymous|login not required|optional|(no|skip|without|ignore|ign|disable|bypass) (\w{1,20} )?(auth|authentication|authorization|sign in|login|jwt|permissions?)|(auth|login) exempt|not (authenticated|logged in)|unauthenticated|unprotected|sign out|guest) /,
);

export const namesCsrf = (name: string): boolean => /[cx]srf|csurf|nosurf|CrossOriginProtection/i.test(name);

const namesPlumbing = saying(/ (limiter|limit|throttle|router|routes|controller|schema|dto|form|serializer) $/);

export const soundsLikeCheck = (name: string): boolean =>
  namesCheck(name) && !namesCsrf(name) && !namesPlumbing(name) && !soundsOpen(name);

/** A question about what the caller may do, such as `canEditPost`. */
export const asksPermission = saying(
  /^ (\w{1,20} )?(can|may|cannot) \w| (has|check|verify|ensure|assert|validate|require) (\w{1,20} ){0,2}(perms?|permissions?|access|role|authority|owner|ownership|rights?|member|membership) | is (\w{1,20} )?(admin|owner|owned|allowed|authori[sz]ed|permitted|member|staff|superuser) | (authori[sz]e|enforce|belongs to|owns) /,
);

export const namesAdmin = saying(/ (admins?|administrator|superuser|super user|staff|sudo) /);
const namesRight = saying(
  / (roles?|perms?|permissions?|owner|ownership|writer|scopes?|authority|privileges?|can|access|restrict|passes test|member) /,
);

/** 3 for administrators, 2 for a right that some users have, 1 for any user, and 0 where reading is open. */
export function strengthOf(check: string): number {
  if (/read_?only/i.test(check) && /or/i.test(check)) return 0;
  return namesAdmin(check) ? 3 : namesRight(check) ? 2 : 1;
}

/** Routes that must work for a caller who is not signed in, or that prove who calls in a way of their own. */
export const isPublicByNature = saying(
  / (log ?(in|out|on|off)|sign ?(in|up|out)|register|registration|auth|authenticate|authorize|oauth|oidc|openid|sso|saml|ldap|callback|token|session|refresh|forgot|forgotten|reset|recover|recovery|verify|verification|confirm|activate|activation|invite|invitation|unsubscribe|subscribe|newsletter|contact|health|healthz|healthcheck|heartbeat|livez|readyz|ready|live|ping|status|version|metrics|web ?hooks?|hooks?|ipn|bounces?|public|share|shared|embed|static|assets|favicon|robots|sitemap|manifest|well known|docs|swagger|openapi|about|terms|privacy|pricing|home|landing|captcha|csrf|setup|install|rss|atom|badge|avatar|logo|icon|guest|anonymous|challenge|otp|mfa|two factor|magic|error|not found) /,
);

/** Those to whom records belong. */
export const namesOwner = saying(
  / (user|owner|tenant|org|organi[sz]ation|workspace|team|project|account|space|repo|repository|company|customer|author|creator|created by|member|household|uid) /,
);

export const namesCaller = saying(
  /^ ((get|require) )?(current|logged in|authenticated|auth|session|request|active|verified|server) (\w{1,20} )?(user|account|session|tenant|team|org|member)( \w{1,20})? $|^ (get )?(auth|authentication|principal|session|claims|viewer|actor|me|g|locals|jwt identity|security context holder) $/,
);

export const namesKey = (name: string): boolean => /(^| )(ids?|pk|uuid|guid)$|^code$/.test(spaced(name));

/** A field that grants rights, money or a way in. */
export const isPrivileged = saying(
  /^ ((is|has) )?(admin|super ?admin|super ?user|staff|moderator|(user )?roles?|role ids?|(user )?permissions|privileges|authorities|(email )?verified|approved|banned|premium|balance|credits|credential|(password )?(reset|temp) (password )?token|password hash|hashed password|access level) $/,
);

/** On other records than people's, a `role` or `verified` grants nothing. */
export const namesPerson = saying(/ (user|account|member|membership|profile|customer|employee|person|admin|staff) $/);

export const isOwnerField = saying(
  /^ ((user|owner|tenant|org|organi[sz]ation|workspace|account|company|author) id|owner|tenant|user) $/,
);
