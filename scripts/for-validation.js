/**
 * The same schema in a form that ajv turns into far less code. A choice among different types becomes one node
 * with all their keywords, since each keyword applies to its own type only, and no branch has to fail first.
 */
export function forValidation(node, definitions = node.$defs) {
  if (node.$ref) return forValidation(definitions[node.$ref.split("/").at(-1)], definitions);
  const { $defs: _, description: __, additionalProperties, anyOf, items, properties, ...own } = node;
  const inner = (one) => forValidation(one, definitions);
  if (anyOf) {
    const choices = anyOf.map(inner);
    if (choices.some((choice) => Object.keys(choice).length === 0)) return own;
    const type = choices.flatMap((choice) => choice.type);
    if (type.includes(undefined) || new Set(type).size < type.length) return { ...own, anyOf: choices };
    const merged = Object.assign({}, own, ...choices, { type });
    if (!merged.enum) return merged;
    // `enum` applies to every type.
    return type.join() === "string,null"
      ? { ...merged, enum: [...merged.enum, null] }
      : { ...own, anyOf: choices };
  }
  if (items) own.items = inner(items);
  if (properties) {
    own.properties = Object.fromEntries(Object.entries(properties).map(([key, one]) => [key, inner(one)]));
  }
  if (additionalProperties !== undefined && JSON.stringify(additionalProperties) !== "{}") {
    own.additionalProperties = additionalProperties;
  }
  return own;
}
