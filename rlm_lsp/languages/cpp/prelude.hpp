// What carries a type through the standard library of C++. Pointers and references are left out.

template <class T> struct __array { T __deref__; T __index__; T __each__; };
template <class T> struct __iterator { T __deref__; };
template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A first, B second);

template <class T> struct __pointer {
    T __deref__; T __index__;
    T get(); T release(); void reset(...); void swap(...); int use_count();
};
template <class T> struct unique_ptr : __pointer<T> {};
template <class T> struct shared_ptr : __pointer<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); bool expired(); void reset(); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this(); };
template <class T> struct optional { T __deref__; T value(); T value_or(...); T emplace(...); bool has_value(); void reset(); };
template <class T> struct atomic { T load(...); T exchange(...); void store(...); };
template <class T> struct reference_wrapper { T get(); };
template <class T> struct future { T get(); void wait(); };
template <class F> using function = F;

template <class T> struct __container {
    using value_type = T; using iterator = __iterator<T>; using const_iterator = __iterator<T>;
    using reverse_iterator = __iterator<T>; using const_reverse_iterator = __iterator<T>;
    T __each__;
    iterator begin(); iterator end(); iterator cbegin(); iterator cend(); iterator rbegin(); iterator rend();
    iterator find(...); iterator lower_bound(...); iterator upper_bound(...); iterator erase(...);
    size_t size(); size_t count(...); bool empty(); void clear();
};
template <class T> struct __sequence : __container<T> {
    T __index__;
    T at(...); T front(); T back(); T top(); T data(); T emplace_back(...); void push_back(T value); void push(T value);
};
template <class T> struct vector : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class T> struct initializer_list : __container<T> {};
template <class T> struct set : __container<T> {};
template <class T> struct multiset : __container<T> {};
template <class T> struct unordered_set : __container<T> {};
template <class K, class V> struct map : __container<pair<K, V>> { V __index__; V at(...); };
template <class K, class V> struct multimap : map<K, V> {};
template <class K, class V> struct unordered_map : map<K, V> {};
template <class K, class V> struct flat_hash_map : map<K, V> {};

struct string { size_t size(); size_t length(); bool empty(); char c_str(); char data(); string substr(...); };
string to_string(...);

template <class T> T move(T value);
template <class T> T forward(...);
template <class T> T min(T first, ...);
template <class T> T max(T first, ...);
template <class T> T next(T position, ...);
template <class T> T prev(T position, ...);
template <class T> T find(T first, ...);
template <class T> T find_if(T first, ...);
template <class T> T lower_bound(T first, ...);
template <class T> T upper_bound(T first, ...);
