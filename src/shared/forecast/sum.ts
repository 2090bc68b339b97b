export const sum = <Item>(items: Iterable<Item>, amount: (item: Item) => number): number =>
  [...items].reduce((total, item) => total + amount(item), 0)
