import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { FOUND } from "./needs.js";

let description;

/** What GitHub's published OpenAPI description has against some requests. */
export function openApiComplaints(requests) {
  description ??= JSON.parse(readFileSync(FOUND.openapi, "utf8"));
  const routes = Object.entries(description.paths)
    .map(([template, operations]) => ({
      operations,
      holes: template.split("{").length,
      pattern: new RegExp(`^${template.replace(/\{[^}]+\}/g, "[^/]+")}$`),
    }))
    .sort((a, b) => a.holes - b.holes);
  // OpenAPI 3.0 allows `nullable` without a type, and JSON Schema does not.
  const plain = (schema) =>
    JSON.parse(JSON.stringify(schema, (key, value) => (key === "nullable" ? undefined : value)));
  const ajv = new Ajv({ strict: false, logger: false, coerceTypes: true });
  const distinct = new Map(
    requests.map((request) => [
      JSON.stringify([
        request.method,
        request.path.replace(/\d+/g, "1"),
        request.query,
        Object.keys(request.body ?? {}),
        request.body?.state,
      ]),
      request,
    ]),
  );

  return [...distinct.values()].flatMap(({ method, path, query, body }) => {
    const operation = routes.find(
      ({ pattern, operations }) => pattern.test(path) && operations[method.toLowerCase()],
    )?.operations[method.toLowerCase()];
    if (!operation) return [`${method} ${path} is no operation`];
    const parameters = (operation.parameters ?? []).map((one) =>
      one.$ref ? description.components.parameters[one.$ref.split("/").at(-1)] : one,
    );
    const properties = Object.fromEntries(
      parameters.filter((one) => one.in === "query").map(({ name, schema }) => [name, schema]),
    );
    const checks = [
      [{ properties }, query],
      [operation.requestBody?.content["application/json"].schema ?? {}, body ?? {}],
    ];
    return checks.flatMap(([schema, value]) =>
      ajv.validate(plain({ ...schema, additionalProperties: false }), structuredClone(value))
        ? []
        : `${method} ${path}: ${ajv.errorsText()}`,
    );
  });
}
