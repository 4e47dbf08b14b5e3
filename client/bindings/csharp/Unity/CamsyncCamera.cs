// This component has NOT been run in Unity. It is compiled only against stand-in declarations of
// the Unity calls that it makes. Client, which does the work, is tested under Mono.
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Camsync
{
    /// <summary>Drives its Camera from a camsync room. It runs late in LateUpdate, so that the
    /// bones that it reads are those of this frame, after animation and IK.</summary>
    [RequireComponent(typeof(Camera)), DefaultExecutionOrder(10000)]
    public sealed class CamsyncCamera : MonoBehaviour
    {
        [Serializable]
        public struct Subject
        {
            public ulong id;
            [Tooltip("A humanoid. Of any other rig, only the root is followed.")]
            public Animator animator;
        }

        static readonly Dictionary<Bone, HumanBodyBones> humanBones =
            new Dictionary<Bone, HumanBodyBones>
            {
                [Bone.Head] = HumanBodyBones.Head,
                [Bone.Neck] = HumanBodyBones.Neck,
                [Bone.Chest] = HumanBodyBones.Chest,
                [Bone.Hips] = HumanBodyBones.Hips,
                [Bone.LeftHand] = HumanBodyBones.LeftHand,
                [Bone.RightHand] = HumanBodyBones.RightHand,
                [Bone.LeftFoot] = HumanBodyBones.LeftFoot,
                [Bone.RightFoot] = HumanBodyBones.RightFoot,
            };

        [Tooltip("HOST:PORT of camsyncd. Empty for a local room.")]
        public string server = "127.0.0.1:7470";
        public string room = "default";
        [Tooltip("Empty for the program.")]
        public string cameraName = "";
        [Tooltip("The layers that a camera with `avoid` keeps clear of.")]
        public LayerMask walls;
        [Tooltip("Destroy or deactivate a subject, or call Client.RemovePlayer, when it leaves.")]
        public List<Subject> subjects = new List<Subject>();

        /// <summary>Set it before enabling the component. It is never saved in a scene.</summary>
        public string Token { get; set; }
        /// <summary>Null while the component is disabled.</summary>
        public Client Client { get; private set; }
        /// <summary>For a game whose server ties its clock: the game time that this frame draws.
        /// Set it before enabling the component.</summary>
        public Func<double> GameTime { get; set; }
        /// <summary>The last pose, with its focus and the player whose model to hide.</summary>
        public PoseEx Pose { get; private set; }
        public event Action<RoomEvent> Received;

        Camera lens;

        void OnEnable()
        {
            lens = GetComponent<Camera>();
            Client = new Client(server, room, Token, axes: Axes.Unity,
                                flags: GameTime == null ? 0 : OpenFlags.GameClock);
            Client.SetWalls(Cast);
        }

        void OnDisable()
        {
            Client?.Dispose();
            Client = null;
        }

        void LateUpdate()
        {
            if (Client == null)
                return;
            foreach (Subject subject in subjects)
                Put(subject);
            Client.Update(new Step
            {
                Flags = StepFlags.FollowDt | (GameTime == null ? 0 : StepFlags.GameTime),
                Dt = Time.unscaledDeltaTime, FollowDt = Time.deltaTime, GameTime = GameTime?.Invoke() ?? 0,
            });
            Pose = Client.SolveEx(lens.aspect, cameraName == "" ? null : cameraName);
            if (Pose.Pose.Ready)
                Show(Pose.Pose);
            while (Client != null && Client.Poll(out RoomEvent next))
                Received?.Invoke(next);
        }

        void Put(Subject subject)
        {
            Animator animator = subject.animator;
            if (animator == null || !animator.gameObject.activeInHierarchy)
            {
                Client.RemovePlayer(subject.id);
                return;
            }
            var player = new Player { Id = subject.id, Facing = animator.transform.eulerAngles.y };
            player.SetBone(Bone.Root, ToCamsync(animator.transform.position));
            foreach (KeyValuePair<Bone, HumanBodyBones> pair in humanBones)
            {
                Transform bone = animator.isHuman ? animator.GetBoneTransform(pair.Value) : null;
                if (bone != null)
                    player.SetBone(pair.Key, ToCamsync(bone.position));
            }
            Client.PutPlayer(player);
        }

        void Show(CameraPose pose)
        {
            Quat q = pose.Rotation;
            transform.SetPositionAndRotation(
                ToUnity(pose.Position),
                new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W));
            // Under any other gate fit, a physical camera's field of view is not the picture's.
            if (lens.usePhysicalProperties)
                lens.gateFit = Camera.GateFitMode.Vertical;
            lens.fieldOfView = (float)pose.Fov;
        }

        // SphereCast is undefined at radius 0, and misses a collider that the sphere starts in. A ray
        // covers both: such a collider stops the sphere only if the way leads further into it.
        double Cast(Vec3 from, Vec3 to, double size)
        {
            const QueryTriggerInteraction solid = QueryTriggerInteraction.Ignore;
            Vector3 start = ToUnity(from), way = ToUnity(to) - start;
            float length = way.magnitude, reach = length, radius = (float)size;
            if (length < 1e-5f)
                return 1;
            if (radius > 0 && Physics.SphereCast(start, radius, way.normalized, out RaycastHit swept,
                                                 length, walls.value, solid))
                reach = swept.distance;
            if ((radius <= 0 || Physics.CheckSphere(start, radius, walls.value, solid)) &&
                Physics.Raycast(start, way.normalized, out RaycastHit hit, length + radius,
                                walls.value, solid))
                reach = Math.Min(reach, Math.Max(hit.distance - radius, 0));
            return reach / length;
        }

        public static Vec3 ToCamsync(Vector3 v) => new Vec3(v.x, v.y, v.z);
        public static Vector3 ToUnity(Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
    }
}
