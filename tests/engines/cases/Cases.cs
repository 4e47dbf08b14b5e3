// The C# side of test_bindings.py: `Cases.exe CASE ARGUMENT` prints lines of tab-separated fields.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Camsync;

static class Cases
{
    const ulong Big = 18446744073709551557;
    const string Camera = "カメラ 🎥";

    static void Say(params object[] fields) => Console.WriteLine(string.Join("\t", fields));

    static void SayPose(CameraPose p) =>
        Say("pose", p.Time, p.Position.X, p.Position.Y, p.Position.Z, p.Rotation.X, p.Rotation.Y,
            p.Rotation.Z, p.Rotation.W, p.Fov);

    static void Frame(Client client)
    {
        var player = new Player { Id = Big, Facing = 30 };
        player.SetBone(Bone.Head, new Vec3(1, 1.75, 2));
        player.SetBone(Bone.LeftHand, new Vec3(1, 1, 2.5));
        client.PutPlayer(player);
        client.Update(1 / 60.0);
    }

    static RoomEvent Await(Client client, EventKind kind)
    {
        for (;; Frame(client), client.Wait(1 / 60.0))
            while (client.Poll(out RoomEvent next))
                if (next.Type == kind)
                    return next;
    }

    static void Try(Action action)
    {
        try { action(); }
        catch (CamsyncException refusal) { Say("error", (int)refusal.Code, refusal.Message); }
    }

    static void Live(string server)
    {
        var client = new Client(server, "salle é", name: "Zoë");
        Say("ready", client.Solve(1).Ready ? 1 : 0);
        client.SetRail("voie", new[] { new Vec3(0, 1, 0), new Vec3(4, 1, 2) });
        client.SetPlayers("wide", Param.Group, Big, 0).Set("wide", Param.Anchor, new Vec3(1, 2, 3))
            .Set("wide", Param.RailFollow, true).Commit();
        client.SetPlayer(Camera, Param.Target, Big).Set(Camera, Param.Bone, Bone.LeftHand).Commit();
        client.NamePlayer(Big, "Åsa");
        // A take from before the client's first live frame would give no event.
        Await(client, EventKind.Connected);
        client.Take(Camera);
        Say("take", Await(client, EventKind.Take).Name);
        ulong ticket = client.Set(Camera, Param.Yaw, 90).Commit(30, Ease.Linear, 0.01, 1);
        RoomEvent stored;
        do stored = Await(client, EventKind.Stored); while (stored.Ticket != ticket);
        Say("stored", stored.Rev);
        for (int i = 0; i < 5; i++)
        {
            client.Mark("début");
            Say("mark", Await(client, EventKind.Mark).Name);
            SayPose(client.Solve(16 / 9.0));
        }
        Say("got", client.GetPlayers("wide", Param.Group)[0], client.GetText(null, Param.Bone),
            client.Get(null, Param.Yaw), client.GetVector("wide", Param.Anchor).Z);
        Say("cameras", string.Join("\t", client.GetCameras().Select(each => each.Name)));
        client.RemovePlayer(Big);
        client.Update(0.01);
        while (client.Poll(out RoomEvent next))
            if (next.Type == EventKind.Lost)
                Say("lost", next.Player);
        client.Dispose();
    }

    static void Replay(string log)
    {
        var client = new Client(log: log);
        for (int t = 0; t <= 2; t += 2)
        {
            var player = new Player { Id = Big, Facing = 30, Flags = PlayerFlags.Timed, Time = t };
            player.SetBone(Bone.Head, new Vec3(1 + 2 * t, 1.75, 2));
            player.SetBone(Bone.LeftHand, new Vec3(1 + 2 * t, 1, 2.5));
            client.PutPlayer(new PlayerEx { Player = player, AimPitch = 10 * t, AimRoll = 5 });
        }
        for (int k = 0; k <= 120; k++)
        {
            client.Update(new Step { Flags = StepFlags.GameTime, Dt = k > 0 ? 1 / 60.0 : 0, GameTime = k / 60.0 });
            SayPose(client.SolveEx(16 / 9.0).Pose);
        }
    }

    static void Carry(Host host, Client server, Client viewer)
    {
        var datagram = new byte[Datagram.Size];
        server.TieClock(50, 0);
        Frame(server);
        viewer.Update(1 / 60.0);
        for (int size; (size = viewer.NextDatagram(datagram)) > 0;)
            host.Receive(1, datagram, size);
        host.Update();
        for (int size; (size = host.NextDatagram(out ulong peer, datagram)) > 0 && peer == 1;)
            viewer.Receive(datagram, size);
        server.Wait(1 / 60.0);
    }

    static unsafe void Hosted(string unused)
    {
        using (var host = new Host())
        using (var server = new Client(host: host, flags: OpenFlags.Publish))
        using (var viewer = new Client(carriedMtu: 0, flags: OpenFlags.Feed))
        using (var level = new Level(new float[] { -9, -9, 4, 9, -9, 4, 0, 9, 4 }, new uint[] { 0, 1, 2 }))
        {
            server.SetPlayers("main", Param.Group, Big, 2).SetNumbers("main", Param.Weights, 2, 0.5).Commit();
            server.SetRoster(new Dictionary<ulong, string> { [Big] = "Åsa" });
            server.SetRail("move", new[]
            {
                new RailKey { Position = new Vec3(0, 1, 0), Flags = KeyFlags.Time | KeyFlags.Fov, Fov = 30 },
                new RailKey { Position = new Vec3(4, 1, 0), Flags = KeyFlags.Time, Time = 3 },
            });
            server.SetLevel(level);
            while (viewer.GetPlayers().Count == 0 || viewer.GetStatus().Level == "")
                Carry(host, server, viewer);
            server.Mark("frag", Big, 2);
            while (viewer.GetMarks().Count == 0)
                Carry(host, server, viewer);
            Player player = viewer.GetPlayers()[0].Player;
            MarkInfo mark = viewer.GetMarks()[0];
            var rail = new RailInfo { Size = (uint)sizeof(RailInfo) };
            double* weights = stackalloc double[2];
            viewer.Check(Native.camsync_rail_at(viewer.Handle, 0, &rail));
            viewer.Check(Native.camsync_get_numbers(viewer.Handle, null, (int)Param.Weights, weights, 2));
            Say("player", player.Id, player.Bones.Head.Y);
            Say("mark", mark.Name, mark.Players[0], mark.PlayerCount);
            Say("room", rail.End, weights[1], server.NeededPlayers(new ulong[4]));
            server.Rewind(42, 0, 0);
            while (viewer.ShownTime(50) == 50)
                Carry(host, server, viewer);
            Say("shown", viewer.ShownTime(50));
            using (var director = new AutomaticDirector(server))
                director.Update();
        }
    }

    static void Errors(string server)
    {
        Try(() => new Client(log: "absent-é.camlog"));
        var client = new Client(server);
        Try(() => client.Set("main", Param.Fov, 500));
        Try(() => client.Set("main", Param.Bone, "elbow"));
        Try(() => client.Set(new string('é', 500), Param.Fov, 50));
        RoomEvent refused = Await(client, EventKind.Disconnected);
        Say("error", (int)refused.Code, refused.Text);
        client.Dispose();
        client.Dispose();
        try { client.Update(0); }
        catch (ObjectDisposedException) { Say("closed"); }
    }

    static void Grab(string server)
    {
        Client holder = new Client(server, name: "Zoë"), rival = new Client(server);
        holder.Mark("joined");
        Await(holder, EventKind.Mark);
        while (rival.GetCameras().All(each => each.Holder == ""))
        {
            Frame(holder);
            holder.Grab("main", new Vec3(3, 0, 4), new Vec3(-3, 0, -4));
            rival.Update(0.01);
            holder.Wait(0.01);
        }
        Say("holder", rival.GetCameras()[0].Holder);
        for (; rival.Set("main", Param.Fov, 20).Drag("main"); rival.Update(0.01), rival.Wait(0.01))
            holder.Grab("main", new Vec3(3, 0, 4), new Vec3(-3, 0, -4));
        Say("denied");
        holder.Release("main");
        holder.Mark("done");
        Await(holder, EventKind.Mark);
    }

    static Client BesideAWall()
    {
        var client = new Client();
        client.Set("main", Param.Pitch, 0).Set("main", Param.Distance, 10)
            .Set("main", Param.Avoid, 0.5).Commit();
        client.SetWalls((from, to, radius) =>
            to.Z + radius > 4 ? (4 - radius - from.Z) / (to.Z - from.Z) : 1);
        GC.Collect();
        return client;
    }

    static void Walls(string unused)
    {
        Client client = BesideAWall();
        Frame(client);
        SayPose(client.Solve(1));
        client.SetWalls(null);
        for (int i = 0; i < 600; i++)
            Frame(client);
        SayPose(client.Solve(1));
        client.SetWalls((from, to, radius) => { throw new InvalidOperationException("no physics"); });
        try { Frame(client); client.Solve(1); }
        catch (InvalidOperationException fault) { Say("raised", fault.Message); }
    }

    static void Garbage(string unused)
    {
        Client client = BesideAWall();
        long before = 0;
        for (int i = 0; i < 11000; i++)
        {
            before = i == 1000 ? GC.GetAllocatedBytesForCurrentThread() : before;
            Frame(client);
            client.Grab("main", new Vec3(3, 0, 4), new Vec3(-3, 0, -4));
            client.Solve(1, "main");
            while (client.Poll(out RoomEvent next)) { }
        }
        long after = GC.GetAllocatedBytesForCurrentThread();
        Say("bytes", after - before);
        GC.KeepAlive(new byte[100]);
        Say("control", GC.GetAllocatedBytesForCurrentThread() - after);
    }

    // `names` is "Struct.Field ...".
    static void Layout(string names)
    {
        foreach (string[] name in names.Split(' ').Select(each => each.Split('.')))
        {
            Type type = typeof(Client).Assembly.GetType("Camsync." + name[0]);
            FieldInfo field = type.GetField(name[1], BindingFlags.IgnoreCase | BindingFlags.Instance |
                                                     BindingFlags.Public | BindingFlags.NonPublic);
            Say("layout", Marshal.SizeOf(type), Marshal.OffsetOf(type, field.Name));
        }
        Marshal.PrelinkAll(typeof(Native));
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        typeof(Cases).GetMethod(arguments[0], BindingFlags.IgnoreCase | BindingFlags.NonPublic |
                                              BindingFlags.Static)
            .Invoke(null, new object[] { arguments[1] });
    }
}
