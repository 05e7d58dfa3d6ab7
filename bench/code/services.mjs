// Generated services of any size. Each gives its files by path, and how many SQL injections are planted in them.
const HOLE_EVERY = 100;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const holesIn = (count) => Math.ceil(count / HOLE_EVERY);

const FLASK = "from flask import Flask, request\napp = Flask(__name__)\n";

const route = (at) => `
def find_${at}(name, limit):
    if limit > 100:
        limit = 100
    query = "SELECT * FROM items_${at} WHERE name = " + ${at % HOLE_EVERY === 0 ? "name" : '"?"'}
    return db.execute(query, (name, limit))

@app.route("/items/${at}")
def items_${at}():
    rows = []
    for name in request.args.getlist("name"):
        rows.extend(find_${at}(name.strip(), int(request.args["limit"])))
    return {"rows": rows}
`;

export function flaskRoutes(count, inEach) {
  const text = (file) => FLASK + times(inEach, (at) => route(file * inEach + at)).join("");
  return { files: times(count, (file) => [`views_${file}.py`, text(file)]), holes: holesIn(count * inEach) };
}

const HELPERS = 10;

const helper = (at) => `package shop.support;

public class Helper${at} {
  public static String tidy(String text) {
    String trimmed = text == null ? "" : text.trim();
    return ${at + 1 < HELPERS ? `Helper${at + 1}.tidy(trimmed)` : "trimmed"};
  }

  public String where(String column, String value) {
    StringBuilder clause = new StringBuilder(" WHERE ");
    return clause.append(column).append(" = ").append(value).toString();
  }
}
`;

const handler = (at, helperName) => `package shop.web;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import shop.support.${helperName};

public class Items${at} extends HttpServlet {
  private Connection connection;

  @Override
  public void doGet(HttpServletRequest request, HttpServletResponse response) {
    String name = ${helperName}.tidy(request.getParameter("name"));
    String clause = new ${helperName}().where("name", ${at % HOLE_EVERY === 0 ? "name" : '"?"'});
    try {
      PreparedStatement query = connection.prepareStatement("SELECT * FROM items_${at}" + clause);
      query.setString(1, name);
      query.executeQuery();
    } catch (SQLException error) {
      response.setStatus(500);
    }
  }
}
`;

/** The handlers share one package, and all pass their input through the same few classes. */
export function javaHandlers(count) {
  const files = [
    ...times(HELPERS, (at) => [`src/main/java/shop/support/Helper${at}.java`, helper(at)]),
    ...times(count, (at) => [`src/main/java/shop/web/Items${at}.java`, handler(at, `Helper${at % HELPERS}`)]),
  ];
  return { files, holes: holesIn(count) };
}

/** One route whose input passes through `depth` functions, `inEach` to a file, before it reaches a query. */
export function callChain(depth, inEach) {
  const step = (at) =>
    at + 1 < depth
      ? `def step_${at}(name):\n    return step_${at + 1}(name.strip())\n`
      : `def step_${at}(name):\n    return db.execute("SELECT * FROM items WHERE name = " + name)\n`;
  const module = (file) => {
    const [first, end] = [file * inEach, Math.min((file + 1) * inEach, depth)];
    const next = end < depth ? [`from steps_${file + 1} import step_${end}\n`] : [];
    return [`steps_${file}.py`, [...next, ...times(end - first, (at) => step(first + at))].join("\n")];
  };
  const view = `from steps_0 import step_0\n${FLASK}\n@app.route("/items")\ndef items():\n    return {"rows": step_0(request.args["name"])}\n`;
  return { files: [["views.py", view], ...times(Math.ceil(depth / inEach), module)], holes: 1 };
}
