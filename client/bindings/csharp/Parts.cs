using System;
using static Camsync.Native;

namespace Camsync
{
    /// <summary>Something that the library has made, and that must be disposed of.</summary>
    public abstract unsafe class Part : IDisposable
    {
        IntPtr handle;

        /// <summary>For the functions of <see cref="Native"/>.</summary>
        public IntPtr Handle
        {
            get => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(GetType().Name);
            protected set => handle = value;
        }

        protected abstract void Close();

        public void Dispose()
        {
            if (handle != IntPtr.Zero)
                Close();
            handle = IntPtr.Zero;
        }

        /// <summary>Throws if a function that takes no client failed.</summary>
        public static int Check(int result) => result >= 0 ? result :
            throw new CamsyncException((ErrorCode)result, Utf8.Decode(camsync_last_error(IntPtr.Zero)));
    }

    /// <summary>A triangle mesh, for Client.SetLevel or as walls.</summary>
    public sealed unsafe class Level : Part
    {
        public Level(float[] xyz, uint[] indices)
        {
            IntPtr made;
            fixed (float* vertices = xyz)
            fixed (uint* corners = indices)
                Check(camsync_level_create(vertices, (uint)xyz.Length / 3, corners,
                                           (uint)indices.Length / 3, &made));
            Handle = made;
        }

        /// <summary>A WallCast: `client.SetWalls(level.Cast)`.</summary>
        public double Cast(Vec3 from, Vec3 to, double radius) =>
            camsync_level_cast((void*)Handle, &from.X, &to.X, radius);

        protected override void Close() => camsync_level_close(Handle);
    }

    /// <summary>Directs a match with no human director. Dispose of it before its client.</summary>
    public sealed unsafe class AutomaticDirector : Part
    {
        readonly Client client;

        public AutomaticDirector(Client client, DirectRules rules = default(DirectRules))
        {
            IntPtr made;
            this.client = client;
            rules.Size = (uint)sizeof(DirectRules);
            client.Check(camsync_direct_open(client.Handle, &rules, &made));
            Handle = made;
        }

        /// <summary>Call after each Client.Update. Returns whether it made a cut.</summary>
        public bool Update() => client.Check(camsync_direct_update(Handle)) > 0;

        protected override void Close() => camsync_direct_close(Handle);
    }

    public static class Datagram
    {
        public const int Size = (int)DatagramSizes.Size;

        internal static byte[] Holding(byte[] bytes, int size) =>
            size >= 0 && size <= bytes.Length ? bytes :
                throw new ArgumentException($"the array must hold {size} bytes");
    }

    /// <summary>The game server's end of connections that the game carries. It keeps the rooms
    /// itself, or with `server` passes each client on to that daemon.</summary>
    public sealed unsafe class Host : Part
    {
        public Host(string folder = null, string keys = null, string server = null, uint mtu = 0)
        {
            fixed (byte* folderText = Utf8.Copy(folder), keysText = Utf8.Copy(keys),
                         serverText = Utf8.Copy(server))
            {
                var config = new HostConfig
                {
                    Size = (uint)sizeof(HostConfig), Mtu = mtu,
                    Folder = folderText, Keys = keysText, Server = serverText,
                };
                IntPtr made;
                Check(camsync_host_open(&config, &made));
                Handle = made;
            }
        }

        public void Receive(ulong peer, byte[] datagram, int size)
        {
            fixed (byte* bytes = Datagram.Holding(datagram, size))
                Check(camsync_host_receive(Handle, peer, bytes, (uint)size));
        }

        public void Update() => Check(camsync_host_update(Handle));
        public void Drop(ulong peer) => Check(camsync_host_drop(Handle, peer));

        /// <summary>As Client.NextDatagram.</summary>
        public int NextDatagram(out ulong peer, byte[] datagram)
        {
            ulong to = 0;
            int size;
            fixed (byte* bytes = Datagram.Holding(datagram, Datagram.Size))
                size = Check(camsync_host_next_datagram(Handle, &to, bytes));
            peer = to;
            return size;
        }

        protected override void Close() => camsync_host_close(Handle);
    }
}
