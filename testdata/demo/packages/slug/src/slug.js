export function slug(name) {
  const plain = name.normalize('NFD').replace(/\p{Mark}/gu, '');
  return (plain.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
}
