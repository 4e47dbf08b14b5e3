using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static Camsync.Native;

namespace Camsync
{
    /// <summary>The share of the way at which a sphere first touches a wall, or 1.</summary>
    public delegate double WallCast(Vec3 from, Vec3 to, double radius);

    /// <summary>A camsync_client. A null camera is the program. A refusal is thrown as a
    /// CamsyncException. Use it from one thread at a time, and dispose of it.</summary>
    public sealed unsafe partial class Client : IDisposable
    {
        // IL2CPP calls back only to static methods that carry an attribute of this name.
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }

        static readonly CastFn castThunk = Cast;
        readonly Utf8 first = new Utf8(), second = new Utf8();
        IntPtr handle;
        GCHandle self;
        WallCast walls;
        Exception wallsFault;

        /// <summary>Live with a server, a replay with a log, and a local room with neither.
        /// With `host` it joins that host; with `carriedMtu`, which may be 0, the game carries its
        /// datagrams.</summary>
        public Client(string server = null, string room = null, string token = null,
                      string name = null, string log = null, Axes axes = Axes.Gltf,
                      double? delay = null, OpenFlags flags = 0, double lookAhead = 0,
                      double history = 0, Host host = null, uint? carriedMtu = null)
        {
            fixed (byte* serverText = Utf8.Copy(server), roomText = Utf8.Copy(room),
                         tokenText = Utf8.Copy(token), nameText = Utf8.Copy(name),
                         logText = Utf8.Copy(log))
            {
                var config = new Config
                {
                    Size = (uint)sizeof(Config), Axes = axes, Delay = delay ?? 0,
                    Flags = delay == 0 ? flags | OpenFlags.NoDelay : flags,
                    Server = serverText, Room = roomText, Token = tokenText, Name = nameText,
                    Log = logText, LookAhead = lookAhead, History = history,
                };
                IntPtr opened;
                Check(host != null ? camsync_host_join(host.Handle, &config, &opened) :
                      carriedMtu != null ? camsync_open_carried(&config, carriedMtu.Value, &opened) :
                      camsync_open(&config, &opened));
                handle = opened;
            }
        }

        public void Dispose()
        {
            camsync_close(handle);
            handle = IntPtr.Zero;
            if (self.IsAllocated)
                self.Free();
        }

        /// <summary>For the functions of <see cref="Native"/>.</summary>
        public IntPtr Handle
        {
            get
            {
                if (handle == IntPtr.Zero)
                    throw new ObjectDisposedException(nameof(Client));
                return handle;
            }
        }

        /// <summary>Throws if a function of <see cref="Native"/> failed.</summary>
        public int Check(int result)
        {
            Exception fault = wallsFault;
            wallsFault = null;
            if (fault != null)
                ExceptionDispatchInfo.Capture(fault).Throw();
            if (result >= 0)
                return result;
            throw new CamsyncException((ErrorCode)result, Utf8.Decode(camsync_last_error(handle)));
        }

        bool Unless(ErrorCode expected, int result)
        {
            Check(result == (int)expected ? 0 : result);
            return result >= 0;
        }

        public void SetToken(string token) => Check(camsync_set_token(Handle, first.Encode(token)));

        // Each frame

        public void PutPlayer(Player player) => Check(camsync_put_player(Handle, &player));

        public void PutPlayer(PlayerEx player)
        {
            player.Size = (uint)sizeof(PlayerEx);
            Check(camsync_put_player_ex(Handle, &player));
        }

        public void RemovePlayer(ulong id) =>
            Unless(ErrorCode.NotFound, camsync_remove_player(Handle, id));

        public void Update(double dt) => Check(camsync_update(Handle, dt));

        public void Update(Step step)
        {
            step.Size = (uint)sizeof(Step);
            Check(camsync_update_step(Handle, &step));
        }

        /// <summary>With no such camera, the pose is not <see cref="CameraPose.Ready"/>.</summary>
        public CameraPose Solve(double aspect, string camera = null)
        {
            CameraPose pose;
            Unless(ErrorCode.NotReady, camsync_solve(Handle, first.Encode(camera), aspect, &pose));
            return pose;
        }

        /// <summary>The same with roll, focus, game time and whom to hide.</summary>
        public PoseEx SolveEx(double aspect, string camera = null)
        {
            var pose = new PoseEx { Size = (uint)sizeof(PoseEx) };
            Unless(ErrorCode.NotReady, camsync_solve_ex(Handle, first.Encode(camera), aspect, &pose));
            return pose;
        }

        public bool Poll(out RoomEvent next)
        {
            var polled = new RoomEvent { Size = (uint)sizeof(RoomEvent) };
            int count = Check(camsync_poll(Handle, &polled));
            next = polled;
            return count > 0;
        }

        /// <summary>What `cast` throws comes out of the call that led to it.</summary>
        public void SetWalls(WallCast cast)
        {
            IntPtr open = Handle;
            if (!self.IsAllocated)
                self = GCHandle.Alloc(this, GCHandleType.Weak);
            walls = cast;
            Check(camsync_set_walls(open, cast == null ? null : castThunk,
                                    (void*)GCHandle.ToIntPtr(self)));
        }

        [MonoPInvokeCallback(typeof(CastFn))]
        static double Cast(void* user, double* from, double* to, double radius)
        {
            var client = (Client)GCHandle.FromIntPtr((IntPtr)user).Target;
            try
            {
                return client.walls(*(Vec3*)from, *(Vec3*)to, radius);
            }
            catch (Exception fault) // It must not unwind through the library.
            {
                client.wallsFault = fault;
                return 1;
            }
        }

        // Changing the room. The setters stage a value, which Commit or Drag sends.

        Client Staged(int result)
        {
            Check(result);
            return this;
        }

        public Client Set(string camera, Param param, double value) =>
            Staged(camsync_set(Handle, first.Encode(camera), (int)param, value));

        public Client Set(string camera, Param param, Vec3 value) =>
            Staged(camsync_set_vector(Handle, first.Encode(camera), (int)param, &value.X));

        public Client Set(string camera, Param param, bool value) => Set(camera, param, value ? 1 : 0);

        /// <summary>A Bone, a Mode or a Fit.</summary>
        public Client Set(string camera, Param param, Enum choice) =>
            Set(camera, param, Convert.ToDouble(choice));

        /// <summary>Any parameter as a person would type it: "chest", "none", "true".</summary>
        public Client Set(string camera, Param param, string text) =>
            Staged(camsync_set_text(Handle, first.Encode(camera), (int)param, second.Encode(text)));

        public Client SetPlayer(string camera, Param param, ulong id) =>
            Staged(camsync_set_player(Handle, first.Encode(camera), (int)param, id));

        public Client SetPlayers(string camera, Param param, params ulong[] ids)
        {
            fixed (ulong* list = ids)
                return Staged(camsync_set_players(Handle, first.Encode(camera), (int)param, list,
                                                  (uint)ids.Length));
        }

        public Client SetNumbers(string camera, Param param, params double[] numbers)
        {
            fixed (double* list = numbers)
                return Staged(camsync_set_numbers(Handle, first.Encode(camera), (int)param, list,
                                                  (uint)numbers.Length));
        }

        public void Discard() => camsync_discard(Handle);

        static Blend BlendOf(double seconds, Ease ease, double after, int turns) => new Blend
        {
            Size = (uint)sizeof(Blend), Seconds = seconds, Ease = ease, After = after, Turns = turns,
        };

        /// <summary>Returns the ticket that the Stored or Refused event will have.</summary>
        public ulong Commit(double seconds = 0, Ease ease = Ease.Smooth, double after = 0,
                            int turns = 0)
        {
            Blend blend = BlendOf(seconds, ease, after, turns);
            Check(camsync_commit(Handle, &blend));
            return camsync_last_ticket(Handle);
        }

        public void Take(string camera, double seconds = 0, Ease ease = Ease.Smooth,
                         double after = 0)
        {
            Blend blend = BlendOf(seconds, ease, after, 0);
            Check(camsync_take(Handle, first.Encode(camera), &blend));
        }

        public void Remove(string camera) => Check(camsync_remove(Handle, first.Encode(camera)));
        public void Mark(string name) => Check(camsync_mark(Handle, first.Encode(name)));

        public void NamePlayer(ulong id, string name) =>
            Check(camsync_name_player(Handle, id, first.Encode(name)));

        public void SetRail(string rail, Vec3[] points, bool loop = false)
        {
            fixed (Vec3* list = points)
                Check(camsync_set_rail(Handle, first.Encode(rail), (double*)list,
                                       (uint)points.Length, loop ? 1 : 0));
        }

        // Hand-held cameras. Grab and Drag are false while someone else holds the camera.

        public bool Grab(string camera, Vec3 position, Vec3 forward, double aspect = 0)
        {
            var hand = new Hand { Position = position, Forward = forward, Aspect = aspect };
            return Unless(ErrorCode.Held, camsync_grab(Handle, first.Encode(camera), &hand));
        }

        /// <summary>The same with the hand's roll.</summary>
        public bool Grab(string camera, Vec3 position, Vec3 forward, Vec3 up, double aspect = 0)
        {
            var hand = new HandEx
            {
                Size = (uint)sizeof(HandEx), Up = up,
                Hand = new Hand { Position = position, Forward = forward, Aspect = aspect },
            };
            return Unless(ErrorCode.Held, camsync_grab_ex(Handle, first.Encode(camera), &hand));
        }

        public bool Drag(string camera) =>
            Unless(ErrorCode.Held, camsync_drag(Handle, first.Encode(camera)));

        public void Release(string camera) => Check(camsync_release(Handle, first.Encode(camera)));

        // Reading the room

        public double Get(string camera, Param param) => GetVector(camera, param).X;

        public Vec3 GetVector(string camera, Param param)
        {
            var value = new Vec3();
            Check(camsync_get(Handle, first.Encode(camera), (int)param, &value.X));
            return value;
        }

        public string GetText(string camera, Param param)
        {
            byte* text = stackalloc byte[(int)Sizes.NameSize];
            Check(camsync_get_text(Handle, first.Encode(camera), (int)param, text));
            return Utf8.Decode(text);
        }

        public ulong[] GetPlayers(string camera, Param param)
        {
            byte[] name = first.Encode(camera);
            var ids = new ulong[Check(camsync_get_players(Handle, name, (int)param, null, 0))];
            fixed (ulong* list = ids)
                Check(camsync_get_players(Handle, name, (int)param, list, (uint)ids.Length));
            return ids;
        }

        public List<CameraInfo> GetCameras()
        {
            var cameras = new List<CameraInfo>();
            var info = new CameraInfo { Size = (uint)sizeof(CameraInfo) };
            while (Unless(ErrorCode.NotFound, camsync_camera_at(Handle, (uint)cameras.Count, &info)))
                cameras.Add(info);
            return cameras;
        }

        public Status GetStatus()
        {
            var status = new Status { Size = (uint)sizeof(Status) };
            Check(camsync_get_status(Handle, &status));
            return status;
        }

        public void Wait(double seconds) => Check(camsync_wait(Handle, seconds));

        // Replay

        public void Seek(double time) => Check(camsync_seek(Handle, time));
        public void SetSpeed(double speed) => Check(camsync_set_speed(Handle, speed));
    }
}
