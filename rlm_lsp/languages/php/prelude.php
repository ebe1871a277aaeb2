<?php
// The standard classes that carry a type.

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

/**
 * @template T
 * @template U
 * @param callable(T): U $callback
 * @return list<U>
 */
function array_map($callback, $array) {}
