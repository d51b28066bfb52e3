// Opens an export on the participant's device, and keeps only what the server counts from.
// The rules come from the server: see Part in sources/archives/members.py. `zip` is zip.js.

const SMALL_FILE_BYTES = 5_000_000;
const TIME_KEY = /^(creation_)?timestamp(_value)?$/;

export class Refusal extends Error {
  constructor(reason, file = "") {
    super(reason);
    this.file = file;
  }
}

// The members worth sending, as { part, path, text }, friends first.
export async function sift(files, rules) {
  zip.configure({ useWebWorkers: false, chunkSize: 1 << 20 });
  const friends = new Set();
  const sifted = [];
  for (const { part, entry, path } of await findMembers(files, rules)) {
    const name = path.split("/").pop();
    const content = await readJson(entry, name);
    if (content === undefined) continue;
    const kept = siever(part, friends, () => new Refusal("TOO_DEEP", name))(content, "", rules.maxDepth);
    sifted.push({ part, path, text: JSON.stringify(kept ?? []) });
  }
  return sifted;
}

// Each member gets a folder of its own, since two parts of an export can hold the same path.
export async function pack(members) {
  const writer = new zip.ZipWriter(new zip.BlobWriter("application/zip"));
  for (const [number, { path, text }] of members.entries()) {
    await writer.add(`${number}/${path.split("/").slice(-2).join("/")}`, new zip.TextReader(text));
  }
  return writer.close();
}

async function findMembers(files, rules) {
  const entries = [];
  for (const file of files) {
    const listed = await new zip.ZipReader(new zip.BlobReader(file)).getEntries().catch(() => {
      throw new Refusal("NOT_A_ZIP");
    });
    for (const entry of listed) entries.push({ entry, path: entry.filename.replaceAll("\\", "/").toLowerCase() });
  }
  const neverRead = new RegExp(rules.neverRead);
  const readable = entries.filter(({ path }) => !neverRead.test(path));
  const members = rules.parts.flatMap((part) => {
    const wanted = new RegExp(`(^|/)(${part.pattern})\\.json$`);
    return readable.filter(({ path }) => wanted.test(path)).map((member) => ({ ...member, part }));
  });
  if (members[0]?.part !== rules.parts[0]) {
    throw new Refusal(!members.length && readable.some(({ path }) => path.endsWith(".html")) ? "IS_HTML" : "NO_FRIENDS");
  }
  const total = (size) => members.reduce((sum, { entry }) => sum + entry[size], 0);
  const limit = Math.min(rules.maxTotalBytes, SMALL_FILE_BYTES + rules.maxRatio * total("compressedSize"));
  if (total("uncompressedSize") > limit || members.some(({ entry }) => entry.uncompressedSize > rules.maxBytes)) {
    throw new Refusal("TOO_LARGE");
  }
  return members;
}

async function readJson(entry, name) {
  try {
    const text = new TextDecoder().decode(await entry.arrayBuffer({ checkSignature: true }));
    return ["", "[object Object]"].includes(text.slice(0, 100).trim()) ? undefined : JSON.parse(text);
  } catch {
    throw new Refusal("DAMAGED", name);
  }
}

// Returns a function that copies a value without all that is not needed, or gives undefined.
function siever(part, friends, tooDeep) {
  const pieces = new Map(Object.entries(part.pieces).map(([key, pattern]) => [key, new RegExp(pattern, "g")]));

  function text(value, key, label) {
    if (key === "label" || part.whole.includes(key) || part.whole.includes(label)) {
      if (part.lists_friends && key !== "label") friends.add(comparable(value)).add(comparable(value.replace(/\/$/, "").split("/").pop()));
      return value;
    }
    const pattern = pieces.get(key) ?? pieces.get(label);
    if (pattern) return value.match(pattern)?.join(" ");
    if (part.if_friend.includes(key) && friends.has(comparable(value))) return value;
    // That a value is there, but is not a friend's name, stops another from being taken for it.
    return key === "value" || part.if_friend.includes(key) ? "" : undefined;
  }

  return function sieve(value, key, depthLeft, label) {
    if (typeof value === "string") return text(value, key, label);
    if (typeof value === "number") return TIME_KEY.test(key) ? value : undefined;
    if (typeof value !== "object" || value === null) return undefined;
    if (depthLeft === 0) throw tooDeep();
    if (Array.isArray(value)) {
      const kept = value.map((item) => sieve(item, key, depthLeft - 1)).filter((item) => item !== undefined);
      return kept.length ? kept : undefined;
    }
    let kept;
    for (const name in value) {
      const lower = name.toLowerCase();
      const ownLabel = lower === "value" ? comparable(String(value.label ?? key)) : undefined;
      const isBlockTitle = lower === "title" && "dict" in value;
      const inner = sieve(value[name], isBlockTitle ? "label" : lower, depthLeft - 1, ownLabel);
      if (inner !== undefined) (kept ??= {})[name] = inner;
    }
    return kept;
  };
}

// Meta writes each byte of UTF-8 as a character of its own.
function comparable(text) {
  if (!/[^\0-\x7f]/.test(text)) return text.trim().toLowerCase();
  const repaired = /[^\0-\xff]/.test(text) ? text : new TextDecoder().decode(Uint8Array.from(text, (c) => c.charCodeAt(0)));
  return (repaired.includes("\ufffd") ? text : repaired).normalize().trim().toLowerCase();
}
