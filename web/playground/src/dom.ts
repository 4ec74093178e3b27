// Builds elements. Strings become text nodes, so a scene's text can never become markup.

export type Child = Node | string | false | null | undefined;

/** An element's own properties, such as `onclick`. Any other key, such as `class`, is an attribute. */
export type Props<Element> = Partial<Omit<Element, 'style' | 'innerHTML' | 'outerHTML'>> & {
  class?: string;
  for?: string;
} & Record<`${'aria' | 'data'}-${string}`, string | number | boolean | undefined>;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Props<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries<unknown>(props)) {
    if (value === undefined) continue;
    if (key in element) Reflect.set(element, key, value);
    else element.setAttribute(key, value as string);
  }
  element.append(...children.filter((child) => typeof child === 'string' || child instanceof Node));
  return element;
}
