using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Camsync.Native;

namespace Camsync
{
    // The game's clock, instant replay, marks, the roster and keyed rails.
    public sealed unsafe partial class Client
    {
        /// <summary>For the game server, on every tick. A `rate` of 0 is a pause.</summary>
        public void TieClock(double gameTime, double rate = 1) =>
            Check(camsync_tie_clock(Handle, gameTime, rate));

        public void Rewind(double from, double seconds = 0, double speed = 1) =>
            Check(camsync_rewind(Handle, from, seconds, speed));

        /// <summary>From before the last mark of that name, or before now for null.</summary>
        public void RewindBefore(string mark, double before, double seconds = 0, double speed = 1) =>
            Check(camsync_rewind_before(Handle, first.Encode(mark), before, seconds, speed));

        public void GoLive() => Check(camsync_go_live(Handle));

        /// <summary>The game time to draw, which differs during an instant replay.</summary>
        public double ShownTime(double gameTime)
        {
            double shown;
            Check(camsync_shown_time(Handle, gameTime, &shown));
            return shown;
        }

        public void Mark(string name, params ulong[] players)
        {
            fixed (ulong* list = players)
                Check(camsync_mark_players(Handle, first.Encode(name), list, (uint)players.Length));
        }

        public void SeekMark(string name) => Check(camsync_seek_mark(Handle, first.Encode(name)));

        /// <summary>The whole roster. Only differences are sent.</summary>
        public void SetRoster(IReadOnlyDictionary<ulong, string> names)
        {
            var ids = new ulong[names.Count];
            var texts = new IntPtr[names.Count];
            var pins = new List<GCHandle>();
            try
            {
                foreach (KeyValuePair<ulong, string> each in names)
                {
                    GCHandle pin = GCHandle.Alloc(new Utf8().Encode(each.Value ?? ""), GCHandleType.Pinned);
                    ids[pins.Count] = each.Key;
                    texts[pins.Count] = pin.AddrOfPinnedObject();
                    pins.Add(pin);
                }
                fixed (ulong* idList = ids)
                fixed (IntPtr* textList = texts)
                    Check(camsync_set_roster(Handle, idList, (byte**)textList, (uint)ids.Length));
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }

        /// <summary>Returns how many there are, and fills `ids` as far as it goes.</summary>
        public int NeededPlayers(ulong[] ids)
        {
            fixed (ulong* list = ids)
                return Check(camsync_needed_players(Handle, list, (uint)ids.Length));
        }

        /// <summary>In the client's axes; null is no level.</summary>
        public void SetLevel(Level level) => Check(camsync_set_level(Handle, level?.Handle ?? IntPtr.Zero));

        public void SetDeadline(double seconds) => Check(camsync_set_deadline(Handle, seconds));

        public void SetRail(string rail, RailKey[] keys, bool loop = false)
        {
            for (int i = 0; i < keys.Length; i++)
                keys[i].Size = (uint)sizeof(RailKey);
            fixed (RailKey* list = keys)
                Check(camsync_set_rail_keys(Handle, first.Encode(rail), list, (uint)keys.Length,
                                            loop ? 1 : 0));
        }

        /// <summary>The players of the instant shown: an instant replay's, or the feed's.</summary>
        public List<PlayerEx> GetPlayers()
        {
            var all = new List<PlayerEx>();
            var each = new PlayerEx { Size = (uint)sizeof(PlayerEx) };
            while (Unless(ErrorCode.NotFound, camsync_player_at(Handle, (uint)all.Count, &each)))
                all.Add(each);
            return all;
        }

        public List<MarkInfo> GetMarks()
        {
            var all = new List<MarkInfo>();
            var each = new MarkInfo { Size = (uint)sizeof(MarkInfo) };
            while (Unless(ErrorCode.NotFound, camsync_mark_at(Handle, (uint)all.Count, &each)))
                all.Add(each);
            return all;
        }

        public List<ChangeInfo> GetScheduled()
        {
            var all = new List<ChangeInfo>();
            var each = new ChangeInfo { Size = (uint)sizeof(ChangeInfo) };
            while (Unless(ErrorCode.NotFound, camsync_scheduled_at(Handle, (uint)all.Count, &each)))
                all.Add(each);
            return all;
        }

        // A client whose datagrams the game carries.

        public void Receive(byte[] datagram, int size)
        {
            fixed (byte* bytes = Datagram.Holding(datagram, size))
                Check(camsync_receive(Handle, bytes, (uint)size));
        }

        /// <summary>Fills `datagram`, of Datagram.Size bytes, and returns how much of it; or 0.
        /// </summary>
        public int NextDatagram(byte[] datagram)
        {
            fixed (byte* bytes = Datagram.Holding(datagram, Datagram.Size))
                return Check(camsync_next_datagram(Handle, bytes));
        }
    }
}
