// Just enough declarations to compile CamsyncCamera.cs with no Unity at hand. Nothing here runs.
using System;

namespace UnityEngine
{
    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public enum HumanBodyBones { Head, Neck, Chest, Hips, LeftHand, RightHand, LeftFoot, RightFoot }
    public enum QueryTriggerInteraction { Ignore }
    public struct LayerMask { public int value; }
    public struct RaycastHit { public float distance; }
    public struct Quaternion { public Quaternion(float x, float y, float z, float w) { } }
    public class GameObject { public bool activeInHierarchy; }
    public class MonoBehaviour : Component { }
    public static class Time { public static float deltaTime, unscaledDeltaTime; }

    public class Camera : Component
    {
        public enum GateFitMode { Vertical }
        public float aspect, fieldOfView;
        public bool usePhysicalProperties;
        public GateFitMode gateFit;
    }

    public struct Vector3
    {
        public float x, y, z, magnitude;
        public Vector3(float x, float y, float z) : this() { }
        public Vector3 normalized => this;
        public static Vector3 operator -(Vector3 a, Vector3 b) => a;
    }

    public class Component
    {
        public Transform transform;
        public GameObject gameObject;
        public T GetComponent<T>() => default(T);
    }

    public class Transform : Component
    {
        public Vector3 position, eulerAngles;
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { }
    }

    public class Animator : Component
    {
        public bool isHuman;
        public Transform GetBoneTransform(HumanBodyBones bone) => null;
    }

    public static class Physics
    {
        public static bool CheckSphere(Vector3 position, float radius, int layerMask,
                                       QueryTriggerInteraction triggers) => throw new Exception();
        public static bool Raycast(Vector3 origin, Vector3 direction, out RaycastHit hit,
                                   float maxDistance, int layerMask,
                                   QueryTriggerInteraction triggers) => throw new Exception();
        public static bool SphereCast(Vector3 origin, float radius, Vector3 direction,
                                      out RaycastHit hit, float maxDistance, int layerMask,
                                      QueryTriggerInteraction triggers) => throw new Exception();
    }
}
