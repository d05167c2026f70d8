import schema from "../../../schema/record.schema.json" with { type: "json" };

export const FORMAT_VERSION = "1.0.0";

interface SchemaNode {
  $ref?: string;
  type?: string | string[];
  anyOf?: SchemaNode[];
  enum?: string[];
  items?: SchemaNode;
  properties?: Record<string, SchemaNode>;
  description?: string;
}

/** The schema of one place in a record, flattened for code that walks a value beside it. */
export interface Shape {
  /** JSON types, and the names of the schema's string forms, such as `day`. Empty where anything goes. */
  types: string[];
  choices?: string[];
  fields?: Map<string, Shape>;
  item?: Shape;
  description?: string;
}

function alternatives(node: SchemaNode): SchemaNode[] {
  return node.anyOf ? node.anyOf.flatMap(alternatives) : [node];
}

function toShape(node: SchemaNode): Shape {
  const options = alternatives(node);
  const types = options.flatMap((option) => option.$ref?.split("/").at(-1) ?? option.type ?? "any");
  const properties = options.find((option) => option.properties)?.properties;
  const items = options.find((option) => option.items)?.items;
  return {
    types: types.includes("any") ? [] : types.filter((type) => type !== "null"),
    choices: options.find((option) => option.enum)?.enum,
    fields: properties && new Map(Object.entries(properties).map(([key, field]) => [key, toShape(field)])),
    item: items && toShape(items),
    description: node.description,
  };
}

// The PURE annotation lets the bundler leave the schema out of the page, which never reads it.
export const RECORD_SHAPE: Shape = /* @__PURE__ */ toShape(schema);

export function shapeAt(path: (string | number)[]): Shape | undefined {
  let shape: Shape | undefined = RECORD_SHAPE;
  for (const step of path) shape = shape?.item ?? shape?.fields?.get(String(step));
  return shape;
}
