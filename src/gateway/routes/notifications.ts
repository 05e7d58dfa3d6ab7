import { API, Notification, NotificationQuery, pageOf, ReadRequest } from "../../contracts/api/index.ts";
import { listNotifications, markRead } from "../../db/messages/notifications.ts";
import { READERS, type Route, route } from "../route.ts";

export const notificationRoutes: Route[] = [
  route({
    method: "GET",
    path: `${API}/notifications`,
    summary: "List notifications, newest first",
    roles: READERS,
    scope: "filtered",
    query: NotificationQuery,
    reply: pageOf(Notification),
    handle: ({ query, identity }, { db }) => listNotifications(db, query, identity),
  }),
  route({
    method: "POST",
    path: `${API}/notifications/read`,
    summary: "Mark notifications as read by the caller",
    roles: READERS,
    scope: "none",
    body: ReadRequest,
    status: 204,
    handle: ({ body, identity }, { db }) => markRead(db, identity.subject, body.up_to),
  }),
];
