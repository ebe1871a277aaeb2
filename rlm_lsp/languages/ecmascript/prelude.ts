// What carries a type through the standard library, and through the commonest frameworks.

interface Iterable<T> { __each__: T }
interface AsyncIterable<T> { __each__: T }
interface Iterator<T> { __each__: T; next(): { value: T; done: boolean } }
interface IterableIterator<T> extends Iterator<T> {}
interface Generator<T> extends Iterator<T> {}
interface AsyncGenerator<T> { __each__: T; next(): Promise<{ value: T; done: boolean }> }
interface AsyncIterableIterator<T> extends AsyncGenerator<T> {}
interface ArrayLike<T> { __index__: T; length: number }

declare class Array<T> implements Iterable<T> {
  __each__: T
  __index__: T
  length: number
  static from<U>(items: Iterable<U>): U[]
  static from<U, R>(items: Iterable<U>, map: (item: U, index: number) => R): R[]
  static of<U>(...items: U[]): U[]
  static isArray(value: unknown): boolean
  at(index: number): T
  pop(): T
  shift(): T
  push(...items: T[]): number
  unshift(...items: T[]): number
  concat(...items: (T | T[])[]): T[]
  slice(start?: number, end?: number): T[]
  splice(start: number, count?: number, ...items: T[]): T[]
  reverse(): T[]
  toReversed(): T[]
  fill(value: T): T[]
  sort(compare?: (a: T, b: T) => number): T[]
  toSorted(compare?: (a: T, b: T) => number): T[]
  filter(test: (item: T, index: number) => unknown): T[]
  find(test: (item: T, index: number) => unknown): T
  findLast(test: (item: T, index: number) => unknown): T
  findIndex(test: (item: T, index: number) => unknown): number
  findLastIndex(test: (item: T, index: number) => unknown): number
  some(test: (item: T, index: number) => unknown): boolean
  every(test: (item: T, index: number) => unknown): boolean
  forEach(visit: (item: T, index: number) => void): void
  map<R>(convert: (item: T, index: number) => R): R[]
  flatMap<R>(convert: (item: T, index: number) => R[]): R[]
  reduce<R>(step: (total: R, item: T, index: number) => R, start?: R): R
  reduceRight<R>(step: (total: R, item: T, index: number) => R, start?: R): R
  entries(): Iterator<[number, T]>
  values(): Iterator<T>
  includes(item: T): boolean
  indexOf(item: T): number
  join(separator?: string): string
}
type ReadonlyArray<T> = T[]

declare class Map<K, V> implements Iterable<[K, V]> {
  __each__: [K, V]
  constructor(entries?: Iterable<[K, V]>)
  size: number
  get(key: K): V
  set(key: K, value: V): this
  has(key: K): boolean
  delete(key: K): boolean
  keys(): Iterator<K>
  values(): Iterator<V>
  entries(): Iterator<[K, V]>
  forEach(visit: (value: V, key: K) => void): void
}
declare class WeakMap<K, V> extends Map<K, V> {}
type ReadonlyMap<K, V> = Map<K, V>

declare class Set<T> implements Iterable<T> {
  __each__: T
  constructor(items?: Iterable<T>)
  size: number
  add(item: T): this
  has(item: T): boolean
  delete(item: T): boolean
  keys(): Iterator<T>
  values(): Iterator<T>
  forEach(visit: (item: T) => void): void
}
declare class WeakSet<T> extends Set<T> {}
type ReadonlySet<T> = Set<T>
declare class WeakRef<T> { constructor(target: T); deref(): T }

declare class Promise<T> {
  __await__: T
  constructor(run: (resolve: (value: T) => void, reject: (reason: any) => void) => void)
  static resolve<U>(value?: U): Promise<Awaited<U>>
  static all<U>(values: Iterable<U>): Promise<Awaited<U>[]>
  static race<U>(values: Iterable<U>): Promise<Awaited<U>>
  static any<U>(values: Iterable<U>): Promise<Awaited<U>>
  then<R>(fulfilled: (value: T) => R, rejected?: (reason: any) => unknown): Promise<Awaited<R>>
  catch<R>(rejected: (reason: any) => R): Promise<T | Awaited<R>>
  finally(settled: () => void): Promise<T>
}
type PromiseLike<T> = Promise<T>

interface Record<K, V> { __index__: V }
type Partial<T> = T
type Required<T> = T
type Readonly<T> = T
type NonNullable<T> = T
type NoInfer<T> = T
type Pick<T, K> = T
type Omit<T, K> = T
type Exclude<T, U> = T
type Extract<T, U> = T

declare class Object {
  __index__: any
  static keys(object: unknown): string[]
  static values<V>(object: Record<string, V>): V[]
  static entries<V>(object: Record<string, V>): [string, V][]
  static freeze<T>(object: T): T
  static seal<T>(object: T): T
}
declare function structuredClone<T>(value: T): T
declare class JSON {
  static parse(text: string): any
  static stringify(value: unknown): string
}
declare class Boolean {}
declare class Number { toFixed(digits?: number): string; toString(radix?: number): string }
declare class Date { static now(): number; getTime(): number; toISOString(): string }
declare class Error { constructor(message?: string); name: string; message: string; stack: string; cause: any }
declare class RegExp { test(text: string): boolean; exec(text: string): string[]; source: string }

declare class String {
  __each__: string
  __index__: string
  length: number
  at(index: number): string
  charAt(index: number): string
  concat(...texts: string[]): string
  slice(start?: number, end?: number): string
  substring(start: number, end?: number): string
  trim(): string
  trimStart(): string
  trimEnd(): string
  padStart(length: number, filler?: string): string
  padEnd(length: number, filler?: string): string
  repeat(count: number): string
  toLowerCase(): string
  toUpperCase(): string
  toString(): string
  replace(pattern: unknown, replacement: unknown): string
  replaceAll(pattern: unknown, replacement: unknown): string
  split(separator: unknown, limit?: number): string[]
  match(pattern: unknown): string[]
  indexOf(text: string, from?: number): number
  includes(text: string): boolean
  startsWith(text: string): boolean
  endsWith(text: string): boolean
}

declare module "react" {
  type FC<P> = (props: P) => any
  type FunctionComponent<P> = FC<P>
  type ComponentType<P> = FC<P>
  type PropsWithChildren<P> = P
  interface RefObject<T> { current: T }
  type MutableRefObject<T> = RefObject<T>
  interface Context<T> {}
  class Component<P, S> { constructor(props: P); props: P; state: S }
  class PureComponent<P, S> extends Component<P, S> {}
  function memo<C>(component: C): C
  function forwardRef<T, P>(render: (props: P, ref: RefObject<T>) => any): FC<P>
  function createContext<T>(initial: T): Context<T>
  function useContext<T>(context: Context<T>): T
  function useCallback<F>(callback: F, dependencies?: unknown): F
  function useMemo<T>(compute: () => T, dependencies?: unknown): T
  function useRef<T>(initial?: T): RefObject<T>
  function useState<T>(initial?: T): [T, (next: T | ((previous: T) => T)) => void]
}

declare module "vue" {
  interface Ref<T> { value: T; __deref__: T }
  type PropType<T> = T
  type ComputedRef<T> = Ref<T>
  function ref<T>(initial?: T): Ref<T>
  function shallowRef<T>(initial?: T): Ref<T>
  function computed<T>(compute: () => T): Ref<T>
  function reactive<T>(object: T): T
}

declare module "@nestjs/mapped-types" {
  function PartialType<C>(base: C): C
  function PickType<C>(base: C, keys: unknown): C
  function OmitType<C>(base: C, keys: unknown): C
  function IntersectionType<C>(...bases: C[]): C
}

declare module "@tanstack/react-query" {
  interface UseQueryResult<T> { data: T }
}
