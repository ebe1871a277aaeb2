// Stubs of libraries: only what carries a type. A name that starts with $ stands for a primitive or an array.
class $boolean {} class $byte {} class $char {} class $short {} class $int {} class $long {}
class $float {} class $double {} class $void {}
class $Array<T> { T __each__; T __index__; int length; T[] clone(); }
class Object { String toString(); boolean equals(Object other); int hashCode(); Class<?> getClass(); }
class Number { int intValue(); long longValue(); double doubleValue(); float floatValue(); }
class Boolean {} class Character {} class Byte extends Number {} class Short extends Number {}
class Integer extends Number { static int parseInt(Object... text); }
class Long extends Number { static long parseLong(Object... text); }
class Float extends Number {}
class Double extends Number { static double parseDouble(String text); }
interface CharSequence { int length(); char charAt(int index); }
interface Comparable<T> { int compareTo(T other); }
class String implements CharSequence, Comparable<String> {
    static String format(Object... parts); static String valueOf(Object value); static String join(Object... parts);
    String substring(int... bounds); String trim(); String strip(); String toLowerCase(Object... locale);
    String toUpperCase(Object... locale); String replace(Object old, Object with); String replaceAll(String old, String with);
    String formatted(Object... parts); String[] split(Object... pattern); String toString(); int indexOf(Object... part);
    boolean isEmpty(); boolean equals(Object other); boolean contains(Object part); boolean startsWith(Object... part);
}
class Class<T> { T cast(Object value); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName();
    <A> A getAnnotation(Class<A> type); Constructor<T> getConstructor(Object... types);
    Constructor<T> getDeclaredConstructor(Object... types); }
class Constructor<T> { T newInstance(Object... arguments); }
class Enum<E> { static E[] values(); static E valueOf(String name); String name(); int ordinal(); }

interface Runnable { void run(); }
interface Callable<T> { T call(); }
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Function<T, R> { R apply(T value); static <T> Function<T, T> identity() {} }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Predicate<T> { boolean test(T value); }
interface BiPredicate<T, U> { boolean test(T first, U second); }
interface ToIntFunction<T> { int applyAsInt(T value); }
interface ToLongFunction<T> { long applyAsLong(T value); }
interface ToDoubleFunction<T> { double applyAsDouble(T value); }
interface Comparator<T> {
    int compare(T first, T second);
    static <T, U> Comparator<T> comparing(Function<T, U> key, Object... order) {}
    static <T> Comparator<T> comparingInt(ToIntFunction<T> key) {}
    static <T> Comparator<T> comparingLong(ToLongFunction<T> key) {}
    static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> key) {}
    default <U> Comparator<T> thenComparing(Function<T, U> key) {}
    default Comparator<T> reversed() {}
}

interface Iterator<T> { T next(); boolean hasNext(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Enumeration<T> { T nextElement(); boolean hasMoreElements(); }
interface Iterable<T> { T __each__ = null; Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Collection<T> extends Iterable<T> {
    Stream<T> stream(); Stream<T> parallelStream(); int size(); boolean isEmpty(); boolean add(T element);
    boolean removeIf(Predicate<T> test); <A> A[] toArray(A[] array); T getFirst(); T getLast();
}
interface List<T> extends Collection<T> {
    T get(int index); T remove(int index); T set(int index, T element); T removeFirst(); T removeLast();
    List<T> subList(int start, int end); List<T> reversed(); void sort(Comparator<T> order); ListIterator<T> listIterator();
    static <E> List<E> of(E... elements); static <E> List<E> copyOf(Collection<E> elements);
}
interface Set<T> extends Collection<T> { static <E> Set<E> of(E... elements); static <E> Set<E> copyOf(Collection<E> all); }
interface SortedSet<T> extends Set<T> { T first(); T last(); }
interface Queue<T> extends Collection<T> { T poll(Object... wait); T peek(); T remove(); T element(); }
interface BlockingQueue<T> extends Queue<T> { T take(); }
interface Deque<T> extends Queue<T> { T pop(); T pollFirst(); T pollLast(); T peekFirst(); T peekLast(); T removeFirst(); T removeLast(); }
class ArrayList<T> implements List<T> { ArrayList(Collection<T> elements) {} }
class LinkedList<T> implements List<T>, Deque<T> { LinkedList(Collection<T> elements) {} }
class CopyOnWriteArrayList<T> implements List<T> {}
class Stack<T> implements List<T> { T pop(); T peek(); }
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class HashSet<T> implements Set<T> { HashSet(Collection<T> elements) {} }
class LinkedHashSet<T> implements Set<T> { LinkedHashSet(Collection<T> elements) {} }
class TreeSet<T> implements SortedSet<T> {}
class EnumSet<T> implements Set<T> {}
class AbstractList<T> implements List<T> {}
class AbstractSet<T> implements Set<T> {}
interface Map<K, V> {
    interface Entry<K, V> { K getKey(); V getValue(); V setValue(V value); }
    V get(Object key); V put(K key, V value); V remove(Object key); V getOrDefault(Object key, V fallback);
    V putIfAbsent(K key, V value); V computeIfAbsent(K key, Function<K, V> make); int size();
    V compute(K key, BiFunction<K, V, V> make); V computeIfPresent(K key, BiFunction<K, V, V> make);
    V merge(K key, V value, BiFunction<V, V, V> join); void forEach(BiConsumer<K, V> action);
    Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> { Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); }
interface ConcurrentMap<K, V> extends Map<K, V> {}
class AbstractMap<K, V> implements Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements NavigableMap<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}
class Arrays { static <T> List<T> asList(T... elements); static <T> Stream<T> stream(T[] elements);
    static <T> T[] copyOf(T[] elements, int length); }
class Collections {
    static <T> List<T> singletonList(T element); static <T> Set<T> singleton(T element);
    static <T> List<T> unmodifiableList(List<T> all); static <T> Set<T> unmodifiableSet(Set<T> all);
    static <K, V> Map<K, V> unmodifiableMap(Map<K, V> all); static <T> void sort(List<T> all, Comparator<T> order);
}
class Objects { static <T> T requireNonNull(T value, Object... message); static <T> T requireNonNullElse(T value, T other); }

class Optional<T> {
    static <E> Optional<E> of(E value); static <E> Optional<E> ofNullable(E value);
    T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... error);
    void ifPresent(Consumer<T> action); void ifPresentOrElse(Consumer<T> action, Runnable other);
    Optional<T> filter(Predicate<T> test); Optional<T> or(Supplier<Optional<T>> other); Stream<T> stream();
    <R> Optional<R> map(Function<T, R> step); <R> Optional<R> flatMap(Function<T, Optional<R>> step);
}
interface Stream<T> {
    static <E> Stream<E> of(E... elements); static <E> Stream<E> concat(Stream<E> first, Stream<E> second);
    Stream<T> filter(Predicate<T> test); Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct(); Stream<T> limit(long count); Stream<T> skip(long count); Stream<T> parallel();
    Stream<T> takeWhile(Predicate<T> test); Stream<T> dropWhile(Predicate<T> test);
    <R> Stream<R> map(Function<T, R> step); <R> Stream<R> flatMap(Function<T, Stream<R>> step);
    IntStream mapToInt(ToIntFunction<T> step); LongStream mapToLong(ToLongFunction<T> step);
    DoubleStream mapToDouble(ToDoubleFunction<T> step); void forEach(Consumer<T> action); void forEachOrdered(Consumer<T> action);
    boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> join); T reduce(T start, BinaryOperator<T> join);
    List<T> toList(); Iterator<T> iterator(); <A, R> R collect(Collector<T, A, R> collector);
}
interface Collector<T, A, R> {}
class Collectors {
    static <T> Collector<T, ?, List<T>> toList(); static <T> Collector<T, ?, Set<T>> toSet();
    static <T> Collector<T, ?, List<T>> toUnmodifiableList(); static <T> Collector<T, ?, String> joining(Object... parts);
    static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> key, Function<T, V> value, Object... more);
    static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key);
    static <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> key, Collector<T, A, D> inner);
}
interface Future<T> { T get(Object... wait); }
interface CompletionStage<T> {
    <R> CompletableFuture<R> thenApply(Function<T, R> step); CompletableFuture<?> thenAccept(Consumer<T> action);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> step);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    static <E> CompletableFuture<E> supplyAsync(Supplier<E> work, Object... pool);
    static <E> CompletableFuture<E> completedFuture(E value); T join();
}
class AtomicReference<T> { AtomicReference(T value) {} T get(); T getAndSet(T value); }
class WeakReference<T> { WeakReference(T value) {} T get(); }
class ThreadLocal<T> { T get(); static <E> ThreadLocal<E> withInitial(Supplier<E> make); }

// The generic types of common frameworks, through which an application's own types pass.
interface Provider<T> { T get(); }
class ResponseEntity<T> { T getBody(); }
interface Slice<T> extends Iterable<T> { List<T> getContent(); Stream<T> stream(); <R> Page<R> map(Function<T, R> step); }
interface Page<T> extends Slice<T> {}
interface CrudRepository<T, K> { Optional<T> findById(K key); List<T> findAll(); List<T> findAllById(Iterable<K> keys); T save(T entity); }
interface JpaRepository<T, K> extends CrudRepository<T, K> { T saveAndFlush(T entity); T getReferenceById(K key); }
class ImmutableList<T> implements List<T> {}
class ImmutableSet<T> implements Set<T> {}
class ImmutableMap<K, V> implements Map<K, V> {}
