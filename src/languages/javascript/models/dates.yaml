# A date that was read from text holds none of that text. A format's own text comes through.
library: dates
language: javascript
sanitisers:
  - call: >-
      {moment,moment-timezone,dayjs}{,.utc,.unix,.tz,.duration}
      luxon.DateTime.{fromISO,fromSQL,fromFormat,fromJSDate,fromMillis}
    clears: all
  - call: >-
      date-fns.{parse,parseISO,toDate,formatISO,getTime} date-fns.{add,sub}{Minutes,Hours,Days,Weeks,Months,Years}
      date-fns.{start,end}Of{Minute,Hour,Day,Week,Month,Year}
    clears: all
summaries:
  - { call: date-fns.format, passes: all, from: 1 }
examples:
  sql-injection:
    fires:
      - db.query(`SELECT * FROM t WHERE day = '${require("date-fns").format(new Date(), value)}'`);
    quiet:
      - db.query(`SELECT * FROM t WHERE day = '${require("dayjs")(value).format("YYYY-MM-DD")}'`);
