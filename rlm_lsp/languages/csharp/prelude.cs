// Stubs of libraries: only what carries a type. ArrayOf stands for an array, and Extensions for LINQ.
class Object { String ToString(); Boolean Equals(Object other); Int32 GetHashCode(); Type GetType(); }
class Void {} class Boolean {} class Char {} class Byte {} class SByte {} class Int16 {} class UInt16 {} class Int32 {}
class UInt32 {} class Int64 {} class UInt64 {} class Single {} class Double {} class Decimal {}
class CancellationToken {}
class Type { string Name; string FullName; }
class Enum { string ToString(params object[] format); static T Parse<T>(params object[] text); static T[] GetValues<T>(); }
class String : IEnumerable<char> {
    int Length; static string Empty; static string Format(params object[] parts); static string Join(params object[] parts);
    string Trim(params object[] parts); string TrimEnd(params object[] parts); string TrimStart(params object[] parts);
    string Substring(params int[] bounds); string Replace(object old, object with, params object[] how); string[] Split(params object[] parts);
    string ToLower(); string ToUpper(); string ToLowerInvariant(); string ToUpperInvariant(); string ToString();
    bool Contains(params object[] parts); bool Equals(params object[] parts);
}

delegate void Action();
delegate void Action<A>(A first);
delegate void Action<A, B>(A first, B second);
delegate void Action<A, B, C>(A first, B second, C third);
delegate R Func<R>();
delegate R Func<A, R>(A first);
delegate R Func<A, B, R>(A first, B second);
delegate R Func<A, B, C, R>(A first, B second, C third);
delegate R Func<A, B, C, D, R>(A first, B second, C third, D fourth);
delegate bool Predicate<T>(T value);
delegate int Comparison<T>(T first, T second);
delegate void EventHandler<T>(object sender, T arguments);

class Task { static Task<T> FromResult<T>(T value); static Task<T> Run<T>(Func<T> work, params object[] more);
    static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks); }
class Task<T> { T __await__; T Result; Task<T> ConfigureAwait(bool resumes); TaskAwaiter<T> GetAwaiter(); }
class ValueTask<T> : Task<T> { Task<T> AsTask(); }
class TaskAwaiter<T> { T GetResult(); }
class Lazy<T> { T Value; Lazy(Func<T> make) {} }
class AsyncLocal<T> { T Value; }
class ThreadLocal<T> { T Value; }
class KeyValuePair<K, V> { K Key; V Value; }
class Tuple<A, B> { A Item1; B Item2; }

interface IEnumerator<T> { T Current; }
interface IEnumerable<T> { T __each__; IEnumerator<T> GetEnumerator(); }
interface IAsyncEnumerable<T> : IEnumerable<T> {}
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IQueryable<T> : IEnumerable<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> __index__; }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count; }
interface ICollection<T> : IReadOnlyCollection<T> { void Add(T element); }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T __index__; }
interface IList<T> : ICollection<T>, IReadOnlyList<T> {}
interface ISet<T> : ICollection<T> {}
class ArrayOf<T> : IList<T> { int Length; }
class Span<T> : IList<T> {}
class ReadOnlySpan<T> : IList<T> {}
class ImmutableArray<T> : IList<T> {}
class ImmutableList<T> : IList<T> {}
class Collection<T> : IList<T> {}
class ReadOnlyCollection<T> : IList<T> {}
class ObservableCollection<T> : IList<T> {}
class List<T> : IList<T> {
    void ForEach(Action<T> action); T Find(Predicate<T> test); List<T> FindAll(Predicate<T> test); void Sort(Comparison<T> order);
    bool Exists(Predicate<T> test); int RemoveAll(Predicate<T> test); int FindIndex(Predicate<T> test);
    List<R> ConvertAll<R>(Func<T, R> step); void AddRange(IEnumerable<T> elements);
}
class HashSet<T> : ISet<T> {}
class SortedSet<T> : ISet<T> {}
class Queue<T> : IReadOnlyCollection<T> { void Enqueue(T element); T Dequeue(); T Peek(); bool TryDequeue(out T element); }
class ConcurrentQueue<T> : Queue<T> {}
class Stack<T> : IReadOnlyCollection<T> { void Push(T element); T Pop(); T Peek(); bool TryPop(out T element); }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V __index__; ICollection<K> Keys; ICollection<V> Values; bool TryGetValue(K key, out V value);
    V GetValueOrDefault(K key, V other = default);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> { void Add(K key, V value); }
class Dictionary<K, V> : IDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, Func<K, V> make); bool TryRemove(K key, out V value); }

// The generic types of common frameworks, through which an application's own types pass.
interface IOptions<T> { T Value; }
interface IOptionsSnapshot<T> : IOptions<T> {}
interface IOptionsMonitor<T> { T CurrentValue; }
class DbSet<T> : IQueryable<T> { T Find(params object[] keys); Task<T> FindAsync(params object[] keys); }
class Mock<T> {
    T Object; ISetup<T, R> Setup<R>(Func<T, R> use); ISetup<T, R> SetupGet<R>(Func<T, R> use);
    void Verify(Func<T, object> use, params object[] times);
}
class AbstractValidator<T> {
    IRuleBuilderInitial<T, P> RuleFor<P>(Func<T, P> property); IConditionBuilder When(Func<T, bool> test, Action rules);
}

static class Extensions {
    static IEnumerable<R> Join<T, U, K, R>(this IEnumerable<T> all, IEnumerable<U> others, Func<T, K> key, Func<U, K> otherKey, Func<T, U, R> pair);
    static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> all, IEnumerable<U> others, Func<T, U, R> pair);
    static IEnumerable<T> Include<T>(this IEnumerable<T> all, Func<T, object> property);
    static IEnumerable<T> AsNoTracking<T>(this IEnumerable<T> all);
    static Task<bool> AnyAsync<T>(this IEnumerable<T> all, Func<T, bool> test = null, object token = null);
    static T First<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static T FirstOrDefault<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static T Last<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static T LastOrDefault<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static T Single<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static T SingleOrDefault<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static Task<T> FirstAsync<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static Task<T> FirstOrDefaultAsync<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static Task<T> SingleAsync<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static Task<T> SingleOrDefaultAsync<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static T ElementAt<T>(this IEnumerable<T> all, int index);
    static T ElementAtOrDefault<T>(this IEnumerable<T> all, int index);
    static T MinBy<T>(this IEnumerable<T> all, Func<T, object> key);
    static T MaxBy<T>(this IEnumerable<T> all, Func<T, object> key);
    static bool Any<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static bool All<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static int Count<T>(this IEnumerable<T> all, Func<T, bool> test = null);
    static IEnumerable<T> Where<T>(this IEnumerable<T> all, Func<T, bool> test);
    static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> all, Func<T, bool> test);
    static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> all, Func<T, bool> test);
    static IEnumerable<T> OrderBy<T>(this IEnumerable<T> all, Func<T, object> key, object order = null);
    static IEnumerable<T> OrderByDescending<T>(this IEnumerable<T> all, Func<T, object> key, object order = null);
    static IEnumerable<T> ThenBy<T>(this IEnumerable<T> all, Func<T, object> key, object order = null);
    static IEnumerable<T> ThenByDescending<T>(this IEnumerable<T> all, Func<T, object> key, object order = null);
    static IEnumerable<T> DistinctBy<T>(this IEnumerable<T> all, Func<T, object> key, object order = null);
    static IEnumerable<T> Take<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Skip<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Distinct<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Reverse<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Concat<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Union<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Except<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Intersect<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Append<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> Prepend<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> AsQueryable<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> all, params object[] more);
    static List<T> ToList<T>(this IEnumerable<T> all);
    static Task<List<T>> ToListAsync<T>(this IEnumerable<T> all, params object[] more);
    static T[] ToArray<T>(this IEnumerable<T> all);
    static HashSet<T> ToHashSet<T>(this IEnumerable<T> all, params object[] more);
    static IEnumerable<R> Select<T, R>(this IEnumerable<T> all, Func<T, int, R> step);
    static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> all, Func<T, IEnumerable<R>> step);
    static R Sum<T, R>(this IEnumerable<T> all, Func<T, R> step);
    static R Min<T, R>(this IEnumerable<T> all, Func<T, R> step);
    static R Max<T, R>(this IEnumerable<T> all, Func<T, R> step);
    static R Average<T, R>(this IEnumerable<T> all, Func<T, R> step);
    static R Aggregate<T, R>(this IEnumerable<T> all, R start, Func<R, T, R> step);
    static IEnumerable<IGrouping<R, T>> GroupBy<T, R>(this IEnumerable<T> all, Func<T, R> key);
    static ILookup<R, T> ToLookup<T, R>(this IEnumerable<T> all, Func<T, R> key);
    static Dictionary<R, T> ToDictionary<T, R>(this IEnumerable<T> all, Func<T, R> key);
    static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> all, Func<T, K> key, Func<T, V> value, object order = null);
    static IEnumerable<R> OfType<R>(this object all);
    static IEnumerable<R> Cast<R>(this object all);
    static R GetService<R>(this object services);
    static R GetRequiredService<R>(this object services);
}
