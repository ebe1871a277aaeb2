using System;
using System.Collections.Generic;

namespace Harbour.Cranes
{
    /// <summary>
    /// Lifts a <see cref="Crate"/> onto a ship.
    /// </summary>
    [Serializable]
    public class Crane<T> : IHoist where T : class
    {
        public const int MaxLoad = 40;
        private int reach, height;
        public event EventHandler Lifted;

        public Crane(int reach) : base() { this.reach = reach; }
        ~Crane() { }

        public string Name { get; set; } = "crane";
        public int Reach => reach;
        public T this[int slot] { get { return null; } }

#if METRIC
        [Obsolete("Use Lift")]
        public bool Hoist(T crate, int tonnes = 1) => Lift(crate);
#endif

        public bool Lift(T crate)
        {
            var note = $"Weigh {Weigh(crate)}"; // Weigh
            int Weigh(T item) { return 1; }
            return true;
        }

        void IHoist.Lower() { }
        public static Crane<T> operator +(Crane<T> a, Crane<T> b) => a;
        public static implicit operator int(Crane<T> crane) => 0;
    }

    public interface IHoist { void Lower(); }
    public struct Crate { public int Tonnes; }
    public record Berth(int Number);
    public enum Shift { Early, Late }
    public delegate void Alarm(string reason);
}
