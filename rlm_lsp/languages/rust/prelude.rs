// What carries a type through Rust's standard library. References are left out, and `__Iter` is any adapter.

pub use Option::{None, Some};
pub use Result::{Err, Ok};

trait __Any {
    fn clone(&self) -> Self; fn to_owned(&self) -> Self; fn to_string(&self) -> String; fn default() -> Self;
    fn from<A>(value: A) -> Self; fn try_from<A>(value: A) -> Result<Self, _>; fn from_str(text: str) -> Result<Self, _>;
    fn into(self); fn try_into(self); fn min(self, other: Self) -> Self; fn max(self, other: Self) -> Self;
}

enum Option<T> { None, Some(T) }
impl<T> Option<T> {
    const __unwrap__: T; const __each__: T;
    fn unwrap(self) -> T; fn expect(self, message: str) -> T; fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_default(self) -> T; fn unwrap_or_else(self, make: fn() -> T) -> T; fn insert(&self, value: T) -> T;
    fn get_or_insert(&self, value: T) -> T; fn get_or_insert_with(&self, make: fn() -> T) -> T;
    fn as_ref(&self) -> Self; fn as_mut(&self) -> Self; fn as_deref(&self) -> Self; fn as_deref_mut(&self) -> Self;
    fn take(&self) -> Self; fn replace(&self, value: T) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self;
    fn or(self, other: Self) -> Self; fn or_else(self, make: fn() -> Self) -> Self; fn flatten(self) -> T;
    fn filter(self, test: fn(T) -> bool) -> Self; fn inspect(self, visit: fn(T)) -> Self;
    fn is_some_and(self, test: fn(T) -> bool) -> bool; fn is_none_or(self, test: fn(T) -> bool) -> bool;
    fn map<U>(self, change: fn(T) -> U) -> Option<U>; fn and_then<U>(self, change: fn(T) -> Option<U>) -> Option<U>;
    fn map_or<U>(self, other: U, change: fn(T) -> U) -> U; fn map_or_else<U>(self, make: fn() -> U, change: fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>; fn ok_or_else<E>(self, make: fn() -> E) -> Result<T, E>;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>; fn is_some(&self) -> bool; fn is_none(&self) -> bool;
    fn iter(&self) -> __Iter<T>; fn iter_mut(&self) -> __Iter<T>; fn into_iter(self) -> __Iter<T>;
    fn context(self, message: str) -> Result<T, _>; fn with_context(self, make: fn()) -> Result<T, _>;
}

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    const __unwrap__: T; const __each__: T;
    fn unwrap(self) -> T; fn expect(self, message: str) -> T; fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_default(self) -> T; fn unwrap_or_else(self, make: fn(E) -> T) -> T;
    fn unwrap_err(self) -> E; fn expect_err(self, message: str) -> E; fn ok(self) -> Option<T>; fn err(self) -> Option<E>;
    fn as_ref(&self) -> Self; fn as_mut(&self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self;
    fn or(self, other: Self) -> Self; fn or_else(self, make: fn(E) -> Self) -> Self;
    fn inspect(self, visit: fn(T)) -> Self; fn inspect_err(self, visit: fn(E)) -> Self;
    fn map<U>(self, change: fn(T) -> U) -> Result<U, E>; fn map_err<F>(self, change: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, change: fn(T) -> Result<U, E>) -> Result<U, E>; fn is_ok_and(self, test: fn(T) -> bool) -> bool;
    fn map_or<U>(self, other: U, change: fn(T) -> U) -> U; fn map_or_else<U>(self, make: fn(E) -> U, change: fn(T) -> U) -> U;
    fn is_ok(&self) -> bool; fn is_err(&self) -> bool;
    fn context(self, message: str) -> Self; fn with_context(self, make: fn()) -> Self;
}

trait IntoIterator<T> { const __each__: T; type Item = T; fn into_iter(self) -> __Iter<T>; }
trait Iterator<T>: IntoIterator<T> {
    fn next(&self) -> Option<T>; fn next_back(&self) -> Option<T>; fn peek(&self) -> Option<T>; fn last(self) -> Option<T>;
    fn nth(&self, n: usize) -> Option<T>; fn min(self) -> Option<T>; fn max(self) -> Option<T>; fn count(self) -> usize;
    fn find(&self, test: fn(T) -> bool) -> Option<T>; fn position(&self, test: fn(T) -> bool) -> Option<usize>;
    fn min_by_key(self, key: fn(T)) -> Option<T>; fn max_by_key(self, key: fn(T)) -> Option<T>;
    fn min_by(self, order: fn(T, T)) -> Option<T>; fn max_by(self, order: fn(T, T)) -> Option<T>;
    fn any(&self, test: fn(T) -> bool) -> bool; fn all(&self, test: fn(T) -> bool) -> bool;
    fn for_each(self, visit: fn(T)); fn try_for_each(self, visit: fn(T)); fn reduce(self, join: fn(T, T) -> T) -> Option<T>;
    fn fold<B>(self, start: B, join: fn(B, T) -> B) -> B; fn find_map<U>(&self, change: fn(T) -> Option<U>) -> Option<U>;
    fn map<U>(self, change: fn(T) -> U) -> __Iter<U>; fn filter_map<U>(self, change: fn(T) -> Option<U>) -> __Iter<U>;
    fn flat_map<U>(self, change: fn(T) -> dyn IntoIterator<U>) -> __Iter<U>; fn flatten(self) -> __Iter<_>;
    fn filter(self, test: fn(T) -> bool) -> __Iter<T>; fn inspect(self, visit: fn(T)) -> __Iter<T>;
    fn take_while(self, test: fn(T) -> bool) -> __Iter<T>; fn skip_while(self, test: fn(T) -> bool) -> __Iter<T>;
    fn take(self, n: usize) -> __Iter<T>; fn skip(self, n: usize) -> __Iter<T>; fn step_by(self, n: usize) -> __Iter<T>;
    fn rev(self) -> __Iter<T>; fn cloned(self) -> __Iter<T>; fn copied(self) -> __Iter<T>; fn peekable(self) -> __Iter<T>;
    fn chain(self, other: _) -> __Iter<T>; fn by_ref(&self) -> Self; fn enumerate(self) -> __Iter<(usize, T)>;
    fn zip<U>(self, other: dyn IntoIterator<U>) -> __Iter<(T, U)>; fn collect<B>(self) -> B; fn sum<B>(self) -> B;
}
struct __Iter<T> {}
impl<T> Iterator<T> for __Iter<T> {}
type Peekable<I> = I;
trait AsRef<T> { fn as_ref(&self) -> T; }
trait Borrow<T> { fn borrow(&self) -> T; }
trait Into<T> { fn into(self) -> T; }
trait Future<T> { const __await__: T; }
trait Stream<T> { fn next(&self) -> Option<T>; }
impl<T> IntoIterator<T> for Option<T> {}

trait __Collection<T>: IntoIterator<T> {
    const __index__: T;
    fn new() -> Self; fn with_capacity(n: usize) -> Self; fn len(&self) -> usize; fn is_empty(&self) -> bool;
    fn iter(&self) -> __Iter<T>; fn iter_mut(&self) -> __Iter<T>; fn drain(&self, range: _) -> __Iter<T>;
    fn get(&self, at: _) -> Option<T>; fn get_mut(&self, at: _) -> Option<T>; fn contains(&self, value: T) -> bool;
    fn first(&self) -> Option<T>; fn last(&self) -> Option<T>; fn first_mut(&self) -> Option<T>; fn last_mut(&self) -> Option<T>;
    fn front(&self) -> Option<T>; fn back(&self) -> Option<T>; fn peek(&self) -> Option<T>;
    fn pop(&self) -> Option<T>; fn pop_front(&self) -> Option<T>; fn pop_back(&self) -> Option<T>;
    fn push(&self, value: T); fn push_back(&self, value: T); fn insert(&self); fn extend(&self); fn clear(&self);
    fn retain(&self, test: fn(T) -> bool); fn sort_by(&self, order: fn(T, T)); fn sort_by_key(&self, key: fn(T));
    fn sort_unstable_by(&self, order: fn(T, T)); fn sort_unstable_by_key(&self, key: fn(T));
    fn binary_search_by(&self, order: fn(T)) -> Result<usize, usize>;
    fn binary_search_by_key(&self, wanted: _, key: fn(T)) -> Result<usize, usize>;
}
struct Vec<T> {}
impl<T> __Collection<T> for Vec<T> {}
impl<T> Vec<T> {
    fn remove(&self, at: usize) -> T; fn swap_remove(&self, at: usize) -> T; fn to_vec(&self) -> Self;
    fn as_slice(&self) -> Self; fn as_mut_slice(&self) -> Self; fn as_ref(&self) -> Self;
    fn windows(&self, n: usize) -> __Iter<Self>; fn chunks(&self, n: usize) -> __Iter<Self>;
    fn chunks_exact(&self, n: usize) -> __Iter<Self>; fn split_at(&self, at: usize) -> (Self, Self);
    fn split_first(&self) -> Option<(T, Self)>; fn split_last(&self) -> Option<(T, Self)>; fn join(&self, glue: _) -> String;
}
struct VecDeque<T> {}
impl<T> __Collection<T> for VecDeque<T> {}
struct HashSet<T> {}
impl<T> __Collection<T> for HashSet<T> {}
struct BTreeSet<T> {}
impl<T> __Collection<T> for BTreeSet<T> {}
struct BinaryHeap<T> {}
impl<T> __Collection<T> for BinaryHeap<T> {}
struct IndexSet<T> {}
impl<T> __Collection<T> for IndexSet<T> {}

trait __Map<K, V>: IntoIterator<(K, V)> {
    const __index__: V;
    fn new() -> Self; fn with_capacity(n: usize) -> Self; fn len(&self) -> usize; fn is_empty(&self) -> bool;
    fn get(&self, key: K) -> Option<V>; fn get_mut(&self, key: K) -> Option<V>; fn remove(&self, key: K) -> Option<V>;
    fn insert(&self, key: K, value: V) -> Option<V>; fn entry(&self, key: K) -> __Entry<V>; fn retain(&self, test: fn(K, V));
    fn iter(&self) -> __Iter<(K, V)>; fn iter_mut(&self) -> __Iter<(K, V)>; fn drain(&self) -> __Iter<(K, V)>;
    fn keys(&self) -> __Iter<K>; fn into_keys(self) -> __Iter<K>; fn contains_key(&self, key: K) -> bool;
    fn values(&self) -> __Iter<V>; fn values_mut(&self) -> __Iter<V>; fn into_values(self) -> __Iter<V>;
}
struct __Entry<V> {}
impl<V> __Entry<V> {
    fn or_default(self) -> V; fn or_insert(self, value: V) -> V; fn or_insert_with(self, make: fn() -> V) -> V;
    fn and_modify(self, change: fn(V)) -> Self;
}
struct HashMap<K, V> {}
impl<K, V> __Map<K, V> for HashMap<K, V> {}
struct BTreeMap<K, V> {}
impl<K, V> __Map<K, V> for BTreeMap<K, V> {}
struct IndexMap<K, V> {}
impl<K, V> __Map<K, V> for IndexMap<K, V> {}

trait __Pointer<T> {
    const __deref__: T;
    fn new(value: T) -> Self; fn pin(value: T) -> Self; fn clone(&self) -> Self; fn as_ref(&self) -> T; fn as_mut(&self) -> T;
    fn downgrade(&self) -> Weak<T>; fn into_owned(self) -> T; fn deref(&self) -> T;
}
struct Box<T> {}
impl<T> __Pointer<T> for Box<T> {}
struct Rc<T> {}
impl<T> __Pointer<T> for Rc<T> {}
struct Arc<T> {}
impl<T> __Pointer<T> for Arc<T> {}
struct Pin<T> {}
impl<T> __Pointer<T> for Pin<T> {}
struct Cow<T> {}
impl<T> __Pointer<T> for Cow<T> {}
struct Ref<T> {}
impl<T> __Pointer<T> for Ref<T> {}
struct RefMut<T> {}
impl<T> __Pointer<T> for RefMut<T> {}
struct MutexGuard<T> {}
impl<T> __Pointer<T> for MutexGuard<T> {}
struct RwLockReadGuard<T> {}
impl<T> __Pointer<T> for RwLockReadGuard<T> {}
struct RwLockWriteGuard<T> {}
impl<T> __Pointer<T> for RwLockWriteGuard<T> {}
struct ManuallyDrop<T> {}
impl<T> __Pointer<T> for ManuallyDrop<T> {}
struct Weak<T> {}
impl<T> Weak<T> { fn upgrade(&self) -> Option<Arc<T>>; }
struct LazyLock<T> {}
impl<T> LazyLock<T> { const __deref__: T; }
type Lazy<T> = LazyLock<T>;

// A lock's result is a `Result` in the standard library, a future in Tokio, and the guard itself in parking_lot.
struct __Guard<T> {}
impl<T> __Guard<T> {
    const __deref__: T; const __unwrap__: MutexGuard<T>; const __await__: MutexGuard<T>;
    fn unwrap(self) -> MutexGuard<T>; fn expect(self, message: str) -> MutexGuard<T>;
}
trait __Cell<T> {
    fn new(value: T) -> Self; fn lock(&self) -> __Guard<T>; fn read(&self) -> __Guard<T>; fn write(&self) -> __Guard<T>;
    fn borrow(&self) -> T; fn borrow_mut(&self) -> T; fn replace(&self, value: T) -> T; fn get(&self) -> T;
}
struct Mutex<T> {}
impl<T> __Cell<T> for Mutex<T> {}
struct RwLock<T> {}
impl<T> __Cell<T> for RwLock<T> {}
struct RefCell<T> {}
impl<T> __Cell<T> for RefCell<T> {}
struct Cell<T> {}
impl<T> __Cell<T> for Cell<T> {}
struct OnceLock<T> {}
impl<T> OnceLock<T> { fn get(&self) -> Option<T>; fn get_or_init(&self, make: fn() -> T) -> T; }
type OnceCell<T> = OnceLock<T>;

struct String {}
type str = String;
impl String {
    fn new() -> Self; fn as_str(&self) -> Self; fn trim(&self) -> Self; fn to_lowercase(&self) -> Self;
    fn len(&self) -> usize; fn is_empty(&self) -> bool; fn parse<F>(&self) -> Result<F, _>;
    fn split(&self, at: _) -> __Iter<Self>; fn lines(&self) -> __Iter<Self>; fn chars(&self) -> __Iter<char>;
}
