// Stubs of libraries: only what carries a type.
class Any {
    fun toString(): String
    fun equals(other: Any): Boolean
    fun hashCode(): Int
}
class Unit
class Number
class Boolean
class Char : Comparable<Char>
class Int : Number, Comparable<Int>
class Long : Number, Comparable<Long>
class Float : Number, Comparable<Float>
class Double : Number, Comparable<Double>
interface Comparable<T>
interface CharSequence {
    val __each__: Char
    val length: Int
    fun get(index: Int): Char
}
class String : CharSequence, Comparable<String>
class Enum<E> : Comparable<E> {
    val name: String
    val ordinal: Int
    val entries: List<E>
    fun values(): Array<E>
    fun valueOf(name: String): E
}
class KClass<T> {
    val java: Class<T>
}
class Class<T>
class Pair<A, B>(val first: A, val second: B)
class Triple<A, B, C>(val first: A, val second: B, val third: C)
class IndexedValue<T>(val index: Int, val value: T)
interface Lazy<T> {
    val value: T
    fun getValue(owner: Any, property: Any): T
}
interface ReadOnlyProperty<O, T> {
    fun getValue(owner: O, property: Any): T
}
interface ReadWriteProperty<O, T> : ReadOnlyProperty<O, T>
interface PropertyDelegateProvider<O, D> {
    fun provideDelegate(owner: O, property: Any): D
}
class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrElse(other: (Throwable) -> T): T
    fun onSuccess(action: (T) -> Unit): Result<T>
    fun onFailure(action: (Throwable) -> Unit): Result<T>
}
class Optional<T> {
    fun get(): T
    fun orElse(other: T): T
}
interface Deferred<T> {
    fun await(): T
}

interface Iterator<T> {
    val __each__: T
    fun next(): T
}
interface Iterable<T> {
    val __each__: T
    fun iterator(): Iterator<T>
}
interface Collection<T> : Iterable<T> {
    val size: Int
}
interface List<T> : Collection<T> {
    fun get(index: Int): T
    fun subList(start: Int, end: Int): List<T>
}
interface Set<T> : Collection<T>
interface MutableIterable<T> : Iterable<T>
interface MutableCollection<T> : Collection<T>
interface MutableList<T> : List<T>, MutableCollection<T> {
    fun removeAt(index: Int): T
}
interface MutableSet<T> : Set<T>, MutableCollection<T>
class ArrayList<T> : MutableList<T>
class ArrayDeque<T> : MutableList<T>
class HashSet<T> : MutableSet<T>
// These three are no lists, but they have the same operations.
class Array<T> : List<T>
interface Sequence<T> : List<T>
interface Flow<T> : List<T> {
    fun collect(action: (T) -> Unit): Unit
}
interface Map<K, V> : Iterable<Map.Entry<K, V>> {
    class Entry<K, V>(val key: K, val value: V)
    val keys: Set<K>
    val values: Collection<V>
    val entries: Set<Entry<K, V>>
    fun get(key: K): V
    fun getValue(key: K): V
    fun getOrDefault(key: K, other: V): V
    fun getOrElse(key: K, other: () -> V): V
    fun getOrPut(key: K, other: () -> V): V
    fun remove(key: K): V
    fun filter(test: (Entry<K, V>) -> Boolean): Map<K, V>
    fun filterKeys(test: (K) -> Boolean): Map<K, V>
    fun filterValues(test: (V) -> Boolean): Map<K, V>
    fun toMap(): Map<K, V>
    fun toMutableMap(): MutableMap<K, V>
    fun <R> mapValues(step: (Entry<K, V>) -> R): Map<K, R>
    fun <R> mapKeys(step: (Entry<K, V>) -> R): Map<R, V>
}
interface MutableMap<K, V> : Map<K, V>
class HashMap<K, V> : MutableMap<K, V>
class LinkedHashMap<K, V> : MutableMap<K, V>

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
fun <T> T.orEmpty(): T
fun <T> T.ifEmpty(other: () -> T): T
fun Int.until(end: Int): Iterable<Int>
fun <A, B> A.to(other: B): Pair<A, B>
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> withContext(context: Any, block: () -> R): R
fun <R> runBlocking(block: () -> R): R
fun <R> async(block: () -> R): Deferred<R>
fun <T> lazy(mode: Any = 0, make: () -> T): Lazy<T>
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun require(holds: Boolean, message: () -> Any = {}): Unit
fun check(holds: Boolean, message: () -> Any = {}): Unit
fun buildString(block: StringBuilder.() -> Unit): String
fun <T> buildList(block: MutableList<T>.() -> Unit): List<T>
fun <K, V> mapOf(vararg entries: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg entries: Pair<K, V>): MutableMap<K, V>
fun <T> generateSequence(first: T, next: (T) -> T): Sequence<T>
fun <T> listOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> emptyList(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): MutableList<T>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): MutableSet<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> sequenceOf(vararg elements: T): Sequence<T>

fun <T> Iterable<T>.first(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.firstOrNull(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.last(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.lastOrNull(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.single(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.singleOrNull(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.find(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.findLast(test: (T) -> Boolean = { true }): T
fun <T> Iterable<T>.getOrNull(index: Int): T
fun <T> Iterable<T>.elementAt(index: Int): T
fun <T> Iterable<T>.random(): T
fun <T> Iterable<T>.removeFirst(): T
fun <T> Iterable<T>.removeLast(): T
fun <T> Iterable<T>.any(test: (T) -> Boolean = { true }): Boolean
fun <T> Iterable<T>.all(test: (T) -> Boolean = { true }): Boolean
fun <T> Iterable<T>.none(test: (T) -> Boolean = { true }): Boolean
fun <T> Iterable<T>.count(test: (T) -> Boolean = { true }): Int
fun <T> Iterable<T>.indexOfFirst(test: (T) -> Boolean = { true }): Int
fun <T> Iterable<T>.indexOfLast(test: (T) -> Boolean = { true }): Int
fun <T> Iterable<T>.filter(step: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNot(step: (T) -> Any): List<T>
fun <T> Iterable<T>.takeWhile(step: (T) -> Any): List<T>
fun <T> Iterable<T>.dropWhile(step: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(step: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedBy(step: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(step: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(step: (T) -> Any): List<T>
fun <T> Iterable<T>.minByOrNull(key: (T) -> Any): T
fun <T> Iterable<T>.maxByOrNull(key: (T) -> Any): T
fun <T> Iterable<T>.minBy(key: (T) -> Any): T
fun <T> Iterable<T>.maxBy(key: (T) -> Any): T
fun <T> Iterable<T>.forEach(action: (T) -> Unit): Unit
fun <T> Iterable<T>.sortBy(action: (T) -> Unit): Unit
fun <T> Iterable<T>.removeAll(action: (T) -> Unit): Unit
fun <T> Iterable<T>.toList(): List<T>
fun <T> Iterable<T>.filterNotNull(): List<T>
fun <T> Iterable<T>.distinct(): List<T>
fun <T> Iterable<T>.sorted(): List<T>
fun <T> Iterable<T>.reversed(): List<T>
fun <T> Iterable<T>.asReversed(): List<T>
fun <T> Iterable<T>.asIterable(): List<T>
fun <T> Iterable<T>.take(other: Any): List<T>
fun <T> Iterable<T>.drop(other: Any): List<T>
fun <T> Iterable<T>.takeLast(other: Any): List<T>
fun <T> Iterable<T>.dropLast(other: Any): List<T>
fun <T> Iterable<T>.sortedWith(other: Any): List<T>
fun <T> Iterable<T>.plus(other: Any): List<T>
fun <T> Iterable<T>.minus(other: Any): List<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableList(): MutableList<T>
fun <T> Iterable<T>.toMutableSet(): MutableSet<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.chunked(size: Int): List<List<T>>
fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit): Unit
fun <T> Iterable<T>.partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<T>.joinToString(vararg separators: Any, transform: (T) -> Any = { it }): String
fun <T, R> Iterable<T>.map(step: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(step: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(step: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(step: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.sumOf(step: (T) -> R): R
fun <T, R> Iterable<T>.maxOf(step: (T) -> R): R
fun <T, R> Iterable<T>.minOf(step: (T) -> R): R
fun <T, R> Iterable<T>.maxOfOrNull(step: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(step: (T) -> R): R
fun <T, R> Iterable<T>.fold(start: R, step: (R, T) -> R): R
fun <T, R> Iterable<T>.groupBy(key: (T) -> R): Map<R, List<T>>
fun <T, R> Iterable<T>.associateBy(key: (T) -> R): Map<R, T>
fun <T, R> Iterable<T>.associateWith(value: (T) -> R): Map<T, R>
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, K, V> Iterable<T>.associate(entry: (T) -> Pair<K, V>): Map<K, V>
fun <R> Iterable<*>.filterIsInstance(): List<R>
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>

fun CharSequence.trim(vararg parts: Any): String
fun CharSequence.trimMargin(vararg parts: Any): String
fun CharSequence.trimIndent(vararg parts: Any): String
fun CharSequence.lowercase(vararg parts: Any): String
fun CharSequence.uppercase(vararg parts: Any): String
fun CharSequence.replace(vararg parts: Any): String
fun CharSequence.substring(vararg parts: Any): String
fun CharSequence.removePrefix(vararg parts: Any): String
fun CharSequence.removeSuffix(vararg parts: Any): String
fun CharSequence.take(vararg parts: Any): String
fun CharSequence.drop(vararg parts: Any): String
fun CharSequence.split(vararg separators: Any): List<String>

// The generic types of common frameworks, through which an application's own types pass.
interface StateFlow<T> : Flow<T> {
    val value: T
}
class MutableStateFlow<T>(value: T) : StateFlow<T>
class Page<T> : Iterable<T> {
    val content: List<T>
    fun <R> map(step: (T) -> R): Page<R>
}
