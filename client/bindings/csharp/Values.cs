using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Camsync
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Quat
    {
        public double X, Y, Z, W;
    }

    public unsafe partial struct Player
    {
        public void SetBone(Bone bone, Vec3 position)
        {
            if ((uint)bone >= sizeof(Bones) / sizeof(Vec3))
                throw new ArgumentOutOfRangeException(nameof(bone));
            fixed (Bones* bones = &Bones)
                ((Vec3*)bones)[(int)bone] = position;
            BoneMask |= 1u << (int)bone;
        }
    }

    public partial struct CameraPose
    {
        /// <summary>False for the default pose, while there is no camera to show.</summary>
        public bool Ready => (Flags & PoseFlags.Ready) != 0;
        public bool Lost => (Flags & PoseFlags.Lost) != 0;
        public bool Visible => (Flags & PoseFlags.Visible) != 0;
    }

    /// <summary>A call that the library refused. The message names the cause.</summary>
    public sealed class CamsyncException : Exception
    {
        public ErrorCode Code { get; }

        public CamsyncException(ErrorCode code, string cause) : base(cause)
        {
            Code = code;
        }
    }

    /// <summary>Text for the library, in a buffer that is used again, so that it makes no garbage.
    /// </summary>
    sealed class Utf8
    {
        byte[] buffer = new byte[(int)Sizes.NameSize];

        public byte[] Encode(string text)
        {
            if (text == null)
                return null;
            if (text.IndexOf('\0') >= 0)
                throw new CamsyncException(ErrorCode.Invalid, "text cannot hold a NUL");
            int most = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (buffer.Length < most)
                buffer = new byte[most];
            buffer[Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0)] = 0;
            return buffer;
        }

        /// <summary>In a buffer of its own; null for no text.</summary>
        public static byte[] Copy(string text) => string.IsNullOrEmpty(text) ? null : new Utf8().Encode(text);

        public static unsafe string Decode(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
                length++;
            return Encoding.UTF8.GetString(text, length);
        }
    }
}
