<?php
// The classes that carry a type: those of the standard library, and the models and collections of Laravel.

namespace Standard;

/** @template V */
class __List
{
    /** @var V */
    public $__each__, $__index__;
}

/**
 * @template K
 * @template V
 */
class __Map
{
    /** @var K */
    public $__key__;
    /** @var V */
    public $__each__, $__index__;
}

/**
 * @template K
 * @template V
 */
interface Traversable
{
    /** @var K */
    public $__key__;
    /** @var V */
    public $__each__;
}

/**
 * @template K
 * @template V
 * @extends Traversable<K, V>
 */
interface Iterator extends Traversable
{
    /** @return V */
    public function current();
    /** @return K */
    public function key();
}

/**
 * @template K
 * @template V
 * @extends Traversable<K, V>
 */
interface IteratorAggregate extends Traversable
{
    /** @return Traversable<K, V> */
    public function getIterator();
}

/**
 * @template K
 * @template V
 * @extends Iterator<K, V>
 */
class Generator implements Iterator {}

/**
 * @template K
 * @template V
 */
interface ArrayAccess
{
    /** @return V */
    public function offsetGet($offset);
}

/**
 * @template K
 * @template V
 * @implements Iterator<K, V>
 * @implements ArrayAccess<K, V>
 */
class ArrayIterator implements Iterator, ArrayAccess {}

/** @template T */
class WeakReference
{
    /** @return T */
    public function get() {}
}

namespace Illuminate\Support;

/**
 * @template K
 * @template V
 * @implements \Traversable<K, V>
 * @implements \ArrayAccess<K, V>
 * @method V first()
 * @method V last()
 * @method V firstWhere()
 * @method V get()
 * @method V[] all()
 * @method $this values()
 * @method $this where()
 * @method $this unique()
 * @method $this keyBy()
 */
class Collection implements \Traversable, \ArrayAccess
{
    /** @param callable(V, K): mixed $callback */
    public function each($callback): static {}
    /** @param callable(V, K): bool $callback */
    public function filter($callback): static {}
    /** @param callable(V, K): mixed $callback */
    public function sortBy($callback): static {}
    /**
     * @template U
     * @param callable(V, K): U $callback
     * @return Collection<K, U>
     */
    public function map($callback) {}
}

namespace Illuminate\Database\Eloquent;

/**
 * @template K
 * @template V
 * @extends \Illuminate\Support\Collection<K, V>
 */
class Collection extends \Illuminate\Support\Collection {}

/**
 * @template T
 * @method T first()
 * @method T firstOrFail()
 * @method T firstOrCreate()
 * @method T firstOrNew()
 * @method T find()
 * @method T findOrFail()
 * @method T create()
 * @method T forceCreate()
 * @method Collection<T> get()
 * @method $this where()
 * @method $this orWhere()
 * @method $this whereIn()
 * @method $this whereNull()
 * @method $this whereNotNull()
 * @method $this whereHas()
 * @method $this with()
 * @method $this select()
 * @method $this orderBy()
 * @method $this scopes()
 * @method $this take()
 */
class Builder {}

/**
 * @method static Builder<static> query()
 * @method Builder<static> newQuery()
 * @method static Builder<static> where()
 * @method static Builder<static> with()
 * @method static Collection<static> all()
 * @method static static find()
 * @method static static findOrFail()
 * @method static static first()
 * @method static static create()
 * @method $this refresh()
 * @method $this fill()
 * @method $this forceFill()
 */
class Model {}
